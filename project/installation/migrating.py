import re
import time
from collections.abc import Iterable

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from psycopg.errors import FeatureNotSupported, InsufficientPrivilege, UndefinedFile

from apps.core.database import fetch, hash64
from project.installation.home import SetupError


def migrate() -> None:
    if _is_behind():
        _wait_for_other_migrations()
        try:
            call_command("migrate", verbosity=0)
        except DatabaseError as error:
            if isinstance(error.__cause__, InsufficientPrivilege | FeatureNotSupported | UndefinedFile):
                raise SetupError(_with_cure(error.__cause__.diag.message_primary or "")) from error
            raise
        finally:
            connection.close()


def _wait_for_other_migrations() -> None:
    """Two commands may meet a new database at once. The lock is held until the connection closes.

    This polls, because a concurrent index build waits for every running statement, even one that waits for this lock.
    """
    while fetch("SELECT pg_try_advisory_lock(%s::bigint)", [hash64("migrate")]) != [(True,)]:
        time.sleep(0.2)


def _with_cure(problem: str) -> str:
    database = connection.settings_dict["NAME"]
    if extension := re.search(r'extension "(\w+)"|(\w+)\.control', problem):
        name = extension[1] or extension[2]
        cure = f"Install it on the server if need be, and as a superuser run CREATE EXTENSION {name}; in {database}."
    else:
        cure = f"Make the user of DATABASE_URL the owner of {database}."
    return f"PostgreSQL says: {problem}. {cure} Then run `teamlore migrate` again."


def require_migrated() -> None:
    """For commands other than `serve`. A shared database that is in use is upgraded only on purpose."""
    if settings.USES_LOCAL_DATABASE or not connection.introspection.table_names():
        migrate()
    else:
        require_current()


def require_current() -> None:
    if _is_behind():
        raise SetupError("The database is from an older version. Back it up, and run `teamlore migrate`.")


def refuse_newer(applied: Iterable[tuple[str, str]]) -> None:
    if unknown := set(applied) - MigrationLoader(None).disk_migrations.keys():
        raise SetupError(
            f"The database is from a newer version of Teamlore: it has the migration {'.'.join(max(unknown))}."
            " Upgrade Teamlore, or restore a backup that this version made."
        )


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    refuse_newer(executor.loader.applied_migrations)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
