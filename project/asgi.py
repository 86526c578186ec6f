"""The one entry point for web servers."""

from typing import Any

import django
from django.conf import settings

# Only here: a worker's index builds and an operator's commands may take as long as they need.
_session: Any = settings.DATABASES["default"]["SESSION_SETTINGS"]
_session["statement_timeout"] = f"{settings.TEAMLORE_STATEMENT_SECONDS * 1000:.0f}"
django.setup(set_prefix=False)

from project.web.threaded_handler import ThreadedHandler  # noqa: E402 - needs Django set up
from project.web.warm_up import warm_up  # noqa: E402

warm_up()
application = ThreadedHandler()
