from collections.abc import Iterable

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from apps.core.database import execute, hash64
from project.installation.home import SetupError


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
