"""Transactions, locks, and the thin path to Postgres that search and bulk writes take."""

import functools
import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

import psycopg
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections, transaction
from django.db.models import Model, Q, QuerySet

P = ParamSpec("P")
T = TypeVar("T")
M = TypeVar("M", bound=Model)
Params = Sequence[Any] | Mapping[str, Any]

_DEADLOCK_RETRIES = 3
_BEGIN_SNAPSHOT = """
    BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY;
    SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off; SET LOCAL plan_cache_mode = force_generic_plan
"""


class Packed(bytes):
    """A value in Postgres's binary form, of whichever type the statement casts it to."""


class _PackedDumper(psycopg.adapt.Dumper):
    format = psycopg.pq.Format.BINARY

    def dump(self, obj: Packed) -> bytes:
        return obj


psycopg.adapters.register_dumper(Packed, _PackedDumper)


def atomic_write(write: Callable[P, T]) -> Callable[P, T]:
    """`transaction.atomic`, run again when Postgres picks it as a deadlock's victim."""

    @functools.wraps(write)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        retries = 0 if connection.in_atomic_block else _DEADLOCK_RETRIES
        while True:
            try:
                with transaction.atomic():
                    return write(*args, **kwargs)
            except OperationalError as error:
                if not retries or not isinstance(error.__cause__, psycopg.errors.DeadlockDetected):
                    raise
                retries -= 1

    return run


@contextmanager
def snapshot() -> Iterator[None]:
    """Let several reads see one moment of the database, each through an index.

    A plan made while a table was nearly empty would otherwise go on scanning and sorting it after a bulk load.
    """
    if connection.in_atomic_block:
        yield
        return
    with connection.wrap_database_errors:
        # One round trip, where `atomic` and a SET would take two.
        database = _open()
        database.execute(_BEGIN_SNAPSHOT, prepare=False)
        try:
            yield
        finally:
            database.commit()  # A rollback would make psycopg forget its prepared statements.


def fetch(sql: str, params: Params = ()) -> list[tuple[Any, ...]]:
    """Rows of a statement that is prepared once and answered in binary, unlike those of Django's cursor."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    with database.wrap_database_errors:
        if database.connection and not database.health_check_done and not database.in_atomic_block:
            # A request's first read stands in for Django's health check, which would be a round trip more.
            try:
                rows = _rows(database.connection, sql, params)
            except psycopg.OperationalError:
                if not database.connection.broken:
                    raise
            else:
                database.health_check_done = True
                return rows
        return _rows(_open(database), sql, params)


def _rows(open_connection: Any, sql: str, params: Params) -> list[tuple[Any, ...]]:
    return psycopg.Cursor(open_connection).execute(sql, params, prepare=True, binary=True).fetchall()


def fetch_with_values_known(sql: str, params: Params) -> list[tuple[Any, ...]]:
    """Like `fetch`, with the values written into the SQL, for a statement whose best index depends on them.

    A statement that recurs with the same values is still planned once.
    """
    with connection.wrap_database_errors:
        database = _open()
        statement = psycopg.ClientCursor(database).mogrify(sql, params)
        with psycopg.Cursor(database) as cursor:
            return cursor.execute(statement, binary=True).fetchall()


def fetch_models(model: type[M], ids: Iterable[object]) -> list[M]:
    """Rows by their UUIDs, in no order, at a fraction of a queryset's cost."""
    return fetch_models_where(model, f"{model._meta.pk.column} = ANY(%s::uuid[])", [array_literal(ids)])


def fetch_models_where(model: type[M], where: str, params: Params) -> list[M]:
    meta = model._meta
    columns = ", ".join(f'"{field.column}"' for field in meta.concrete_fields)
    # Django keeps psycopg from decoding JSON only in text replies, so these binary ones arrive decoded.
    rows = fetch(f"SELECT {columns} FROM {meta.db_table} WHERE {where}", params)
    names = [field.attname for field in meta.concrete_fields]
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


def _open(database: Any = connection) -> Any:
    database.close_if_health_check_failed()
    database.ensure_connection()
    return database.connection


@functools.lru_cache(maxsize=256)  # Compiling takes the ORM a millisecond.
def compile_condition(model: type[Model], condition: Q) -> tuple[str, tuple[Any, ...]]:
    """Compile a condition to SQL on the model's own table, with its parameters."""
    query = model._default_manager.filter(condition).query
    try:
        where, params = query.get_compiler(connection=connection).compile(query.where)
    except EmptyResultSet:
        return "false", ()
    return where, tuple(params)


def array_literal(items: Iterable[object]) -> str:
    """Numbers or ids as one parameter, which is several times quicker to send than a list."""
    return "{" + ",".join(map(str, items)) + "}"


def execute(sql: str, params: Params | None = None) -> int:
    """Run a statement and give the number of rows it touched."""
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return int(cursor.rowcount)


def copy_rows(table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert many narrow rows at a fraction of `bulk_create`'s cost."""
    statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(row)


def hash64(*parts: object) -> int:
    digest = hashlib.blake2b("\0".join(map(str, parts)).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def lock_rows(rows: QuerySet[Any], *, to_delete: bool = False) -> list[Any]:
    """Lock rows and give their ids. They are locked in key order, so that two writers cannot deadlock over them.

    Only a lock `to_delete` them stops others from inserting rows that refer to these.
    """
    locking = rows.order_by("pk").select_for_update(no_key=not to_delete, of=["self"])
    return list(locking.values_list("pk", flat=True))


def lock(*name: object, shared: bool = False) -> None:
    """Hold a named lock until the transaction ends."""
    execute(f"SELECT pg_advisory_xact_lock{'_shared' if shared else ''}(%s)", [hash64(*name)])


@contextmanager
def try_lock(*name: object) -> Iterator[bool]:
    """Try to take a named lock, and say whether that worked. It is for work that cannot run inside a transaction."""
    [(acquired,)] = fetch("SELECT pg_try_advisory_lock(%s::bigint)", [hash64(*name)])
    try:
        yield acquired
    finally:
        if acquired:
            execute("SELECT pg_advisory_unlock(%s)", [hash64(*name)])
