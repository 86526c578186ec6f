from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from apps.core.database import execute, hash64
from project.home import SetupError


def migrate() -> None:
    if _is_behind():
        execute("SELECT pg_advisory_lock(%s)", [hash64("migrate")])  # Two commands may meet a new database at once.
        try:
            call_command("migrate", verbosity=0)
        finally:
            connection.close()


def require_migrated() -> None:
    """For commands other than `serve`. A shared database that is in use is upgraded only on purpose."""
    if settings.USES_LOCAL_DATABASE or not connection.introspection.table_names():
        migrate()
    elif _is_behind():
        raise SetupError("The database is from an older version. Run `teamlore manage migrate` first.")


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
