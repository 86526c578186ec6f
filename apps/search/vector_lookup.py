"""Finding the candidates whose vectors are nearest to a query's."""

from more_itertools import unique_everseen

from apps.core.database import Packed
from apps.index import hnsw, partitions
from apps.index.models import Space
from apps.search.candidates import Effort, Found, fetch_candidates
from apps.search.pools import Pool

#: Spelled so that HNSW cannot serve it.
_EXACT_DISTANCE = "vector <#> %s::halfvec"
#: A long memory has several windows, so where they crowd the nearest, this many times as many are read.
_MORE_WINDOWS = 8
_WINDOWS_READ_BRIEFLY = 400


def by_vector(pool: Pool, space: Space, vector: Packed, wanted: int, effort: Effort = Effort.USUAL) -> Found:
    if pool.ids is not None:
        return _nearest_of("SELECT unnest(%s::uuid[]) AS id", [pool.ids], space, vector, wanted)
    if effort == Effort.BRIEF:
        return _best_windows(_nearest_windows(pool, space, vector, wanted, most_read=_WINDOWS_READ_BRIEFLY))
    if effort == Effort.USUAL:
        for count in (wanted, _MORE_WINDOWS * wanted):
            windows = _nearest_windows(pool, space, vector, count)
            if len(found := _best_windows(windows)) >= wanted / 2:
                return found[:wanted]
            if len(windows) < count:  # The team is tiny, or HNSW gave up before it reached enough of the pool.
                break
    return _nearest_of(f"SELECT id FROM memories_memory WHERE {pool.where}", [*pool.params], space, vector, wanted)


def _nearest_windows(pool: Pool, space: Space, vector: Packed, wanted: int, most_read: int | None = None) -> Found:
    """Read the team's windows from the nearest on, and keep those of the pool's memories."""
    distance = _EXACT_DISTANCE if pool.is_a_small_part else hnsw.distance_sql(space)
    return fetch_candidates(
        f"""
        SELECT memory_id, -distance AS score FROM (
            SELECT memory_id, {distance} AS distance FROM index_embedding
            WHERE {hnsw.members_sql(space)} AND {partitions.members_sql(pool.project_key)}
            ORDER BY distance LIMIT {most_read or "ALL"} OFFSET 0
        ) nearest
        WHERE {pool.holds("nearest.memory_id")} LIMIT {wanted:d}
        """,
        [vector, *pool.params],
    )


def _best_windows(windows: Found) -> Found:
    """Each memory once. HNSW gives its rows only roughly in order."""
    return list(unique_everseen(sorted(windows, key=lambda window: -window.score), key=lambda window: window.id))


def _nearest_of(members: str, params: list[object], space: Space, vector: Packed, wanted: int) -> Found:
    """Compare the query with every one of the memories that the statement `members` selects."""
    return fetch_candidates(
        f"""
        SELECT member.id AS memory_id, -distance AS score FROM ({members}) member, LATERAL (
            SELECT min(vector <#> %s::halfvec) AS distance
            FROM (SELECT * FROM index_embedding WHERE memory_id = member.id OFFSET 0) windows
            WHERE space_id = {space.pk:d}
        ) best
        ORDER BY distance, member.id DESC LIMIT {wanted:d}
        """,
        [*params, vector],
    )
