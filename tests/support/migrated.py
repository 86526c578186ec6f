"""An empty, migrated database for a new home. Migrating takes ten seconds, so a run of the tests does it once."""

import os
from pathlib import Path

from project.installation.home import Home
from project.local.locks import FileLock
from tests.support.installation import Installation, run

#: Names the home that all of a run's processes copy from.
TEMPLATE_HOME = "TEAMLORE_TESTS_TEMPLATE_HOME"


def copy_migrated_database(home):
    template = Home(Path(os.environ[TEMPLATE_HOME]))
    with FileLock(template.file("template.lock")):
        if not template.database.exists():
            with Installation(template.path) as installation:
                installation.arrange("migrate")
    run("cp", "-Rp", template.database, Home(home).database)  # Unlike shutil, it keeps the files' owner.


def migrated_installation(**environment):
    """For tests that are not about a first start."""
    installation = Installation(**environment)
    copy_migrated_database(installation.home)
    return installation
