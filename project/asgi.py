"""The one entry point for web servers."""

import django

django.setup(set_prefix=False)

from project.threaded_handler import ThreadedHandler  # noqa: E402 - needs Django set up
from project.warm_up import warm_up  # noqa: E402

warm_up()
application = ThreadedHandler()
