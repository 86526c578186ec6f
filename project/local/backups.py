"""A whole local installation as one ZIP file: a dump of the database, and the home's secrets."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import psycopg
from django.apps import apps
from django.conf import settings
from django.db import connection

from project.installation.home import Home, SetupError
from project.installation.migrating import migrate, refuse_newer
from project.local.backend.base import local_postgres
from project.local.locks import FileLock
from project.local.programs import POSTGRES

FORMAT_VERSION = 3
_DUMP, _MANIFEST = "database.dump", "manifest.json"
_RESTORE_SETTINGS = "-c maintenance_work_mem=256MB -c max_parallel_maintenance_workers=0"


def back_up(home: Home, output: IO[bytes]) -> None:
    """The dump is of one moment, whatever is written meanwhile."""
    require_local()
    if not home.database.exists():
        raise SetupError(f"{home.path} holds no installation. Set TEAMLORE_HOME to the one to back up.")
    manifest = {
        "version": FORMAT_VERSION,
        "secret_key": home.secret_key(),
        "token": home.read_client_settings().get("token"),
    }
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr(_MANIFEST, json.dumps(manifest))
        with (
            archive.open(_DUMP, "w", force_zip64=True) as member,
            _running(home, "pg_dump", "--format=custom", "--compress=zstd:1", "teamlore") as dump,
        ):
            shutil.copyfileobj(dump.stdout, member)


def restore(home: Home, file: Path, *, replace: bool) -> None:
    """The backup is loaded beside the database and swapped in, so a failure changes nothing and `serve` may run."""
    require_local()
    if not replace and _holds_memories():
        raise SetupError(f"{home.path} holds memories, which a restore would discard. Pass --replace to do that.")
    connection.close()
    with FileLock(home.file("restore.lock")), _connect(home, "postgres") as server:
        try:
            manifest = _load_beside(home, server, file)
            _migrate_restored()
            _swap(server)
        finally:
            _drop_spares(server)
    home.replace_secret_key(manifest["secret_key"])
    home.update_client_settings(token=manifest["token"] or "")


def require_local() -> None:
    if not settings.USES_LOCAL_DATABASE:
        raise SetupError("DATABASE_URL names a database of your own. Use pg_dump and pg_restore on it.")


def _holds_memories() -> bool:
    memories = apps.get_model("memories", "Memory")  # Not imported: `serve` makes backups without loading any model.
    return memories._meta.db_table in connection.introspection.table_names() and memories.objects.exists()


def _load_beside(home: Home, server: psycopg.Connection[Any], file: Path) -> dict[str, Any]:
    _drop_spares(server)
    server.execute("CREATE DATABASE restored")
    try:
        with zipfile.ZipFile(file) as archive:
            manifest: dict[str, Any] = json.loads(archive.read(_MANIFEST))
            if manifest["version"] > FORMAT_VERSION:
                raise SetupError(f"{file} is from a newer version of Teamlore. Upgrade Teamlore.")
            with (
                archive.open(_DUMP) as member,
                _running(home, "pg_restore", "--dbname=restored", "--single-transaction") as load,
            ):
                shutil.copyfileobj(member, load.stdin)
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise SetupError(f"{file} is damaged, or is not from `teamlore backup`: {error}") from error
    with _connect(home, "restored") as restored:
        refuse_newer(restored.execute("SELECT app, name FROM django_migrations"))
        restored.execute("ANALYZE")
    return manifest


def _migrate_restored() -> None:
    """Before the swap, so that a running server never meets an older version's tables."""
    name = connection.settings_dict["NAME"]
    connection.settings_dict["NAME"] = "restored"
    try:
        migrate()
    finally:
        connection.close()
        connection.settings_dict["NAME"] = name


def _swap(server: psycopg.Connection[Any]) -> None:
    server.execute("ALTER DATABASE teamlore ALLOW_CONNECTIONS false")
    try:
        server.execute("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = 'teamlore'")
        with server.transaction():
            server.execute("ALTER DATABASE teamlore RENAME TO replaced")
            server.execute("ALTER DATABASE restored RENAME TO teamlore")
    finally:
        server.execute("ALTER DATABASE teamlore ALLOW_CONNECTIONS true")


def _drop_spares(server: psycopg.Connection[Any]) -> None:
    server.execute("DROP DATABASE IF EXISTS restored WITH (FORCE)")
    server.execute("DROP DATABASE IF EXISTS replaced WITH (FORCE)")


def _connect(home: Home, database: str) -> psycopg.Connection[Any]:
    local_postgres()
    return psycopg.connect(host=str(home.sockets), port=5432, user="teamlore", dbname=database, autocommit=True)


@contextlib.contextmanager
def _running(home: Home, program: str, *arguments: str) -> Iterator[Any]:
    local_postgres()
    environment = {
        "PGHOST": str(home.sockets),
        "PGUSER": "teamlore",
        "PGOPTIONS": _RESTORE_SETTINGS,
        "PATH": os.defpath,
    }
    command, pipe = [str(POSTGRES.program(program)), *arguments], subprocess.PIPE
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, stderr=errors)
        with contextlib.suppress(BrokenPipeError), process:  # If it stops reading, its own message says why.
            yield process
        if process.wait():
            errors.seek(0)
            raise SetupError(errors.readline().strip() or f"{program} ended with status {process.returncode}.")
