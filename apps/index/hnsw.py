"""A large space gets an HNSW index of its own. In a shared one, a big team's rows crowd out a small team's."""

from apps.core.database import execute, fetch
from apps.index.models import Space

#: Below this many vectors, scanning them all is exact and as fast.
WORTHWHILE_SIZE = 3000
#: Building is several times faster than inserting, so the index waits for a bulk load, up to this size.
URGENT_SIZE = 50_000
MOST_DIMENSIONS = 4000
#: HNSW's `ef_search` is the index's size divided by this.
_VECTORS_PER_PATH = 2500
#: The connection's default.
_FEWEST_PATHS = 100
#: pgvector's limit.
_MOST_PATHS = 1000


def index_name(space: Space) -> str:
    return f"shared_embeddings_of_space_{space.pk:d}"


def members_sql(space: Space) -> str:
    """The rows that the space's index holds."""
    return f"space_id = {space.pk:d} AND NOT is_private"


def distance_sql(space: Space) -> str:
    """The negated cosine to a parameter, spelled so that the space's index can serve it."""
    return f"vector::halfvec({space.dimensions:d}) <#> %s::halfvec"


def widen_search(space: Space) -> None:
    """Widen HNSW search for this transaction: in a very large index, a narrow one sticks among near copies."""
    fetch(
        f"""
        SELECT set_config('hnsw.ef_search', least(reltuples / {_VECTORS_PER_PATH}, {_MOST_PATHS})::int::text, true)
        FROM pg_class WHERE oid = to_regclass(%s) AND reltuples > {_FEWEST_PATHS * _VECTORS_PER_PATH}
        """,
        [index_name(space)],
    )


def ensure_index(space: Space, memory: str = "256MB") -> None:
    """Build the index if it is due, without blocking writes. The caller keeps other builders away."""
    if not space.dimensions or space.dimensions > MOST_DIMENSIONS or has_index(space):
        return
    is_loading_in_bulk = space.jobs.exclude(due_at=None).filter(is_bulk=True).exists()
    needed = URGENT_SIZE if is_loading_in_bulk else WORTHWHILE_SIZE
    if space.embeddings.filter(is_private=False).count() < needed:
        return
    _drop(index_name(space))  # An interrupted build leaves an invalid one.
    # Parallel builds can overrun a buffer before pgvector 0.8.2.
    execute("SET max_parallel_maintenance_workers = 0; SET maintenance_work_mem = %s", [memory])
    try:
        execute(
            f"CREATE INDEX CONCURRENTLY {index_name(space)} ON index_embedding"
            f" USING hnsw ((vector::halfvec({space.dimensions:d})) halfvec_ip_ops) WHERE {members_sql(space)}"
        )
    finally:
        execute("RESET max_parallel_maintenance_workers; RESET maintenance_work_mem")
    _drop(_name_in_version_1(space))


def has_index(space: Space) -> bool:
    return bool(fetch("SELECT FROM pg_index WHERE indexrelid = to_regclass(%s) AND indisvalid", [index_name(space)]))


def drop_index(space: Space) -> None:
    _drop(index_name(space))
    _drop(_name_in_version_1(space))


def drop_orphaned_indexes() -> None:
    """Drop the HNSW indexes of spaces that no longer exist."""
    orphans = fetch(
        r"""
        SELECT indexname::text FROM pg_indexes
        WHERE schemaname = current_schema() AND indexname ~ 'embeddings_of_space_\d+$'
        AND substring(indexname FROM '\d+$') NOT IN (SELECT id::text FROM index_space)
        """
    )
    for (name,) in orphans:
        _drop(name)


def _name_in_version_1(space: Space) -> str:
    """The name of version 1's index, which holds end users' vectors too. It serves until the new one is built."""
    return f"embeddings_of_space_{space.pk:d}"


def _drop(name: str) -> None:
    execute(f"DROP INDEX CONCURRENTLY IF EXISTS {name}")
