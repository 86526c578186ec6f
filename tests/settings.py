"""The project's settings, on a database of the tests' own in a folder that is removed afterwards."""

import atexit
import os
import shutil

from tests.support.installation import SETTINGS_OF_THE_SHELL, new_home
from tests.support.migrated import TEMPLATE_HOME

for name in SETTINGS_OF_THE_SHELL:
    os.environ.pop(name, None)
os.environ["TEAMLORE_HOME"] = str(new_home())
atexit.register(shutil.rmtree, os.environ["TEAMLORE_HOME"], ignore_errors=True)
if TEMPLATE_HOME not in os.environ:  # The processes of a parallel run inherit it from the first.
    os.environ[TEMPLATE_HOME] = str(new_home())
    atexit.register(shutil.rmtree, os.environ[TEMPLATE_HOME], ignore_errors=True)

from project.settings import *  # noqa: E402, F403

ALLOWED_HOSTS = ["testserver", "localhost", "127.0.0.1"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or each new test client would scan every static file.
