"""The messages around a candidate. An answer often shares no word with the question that it follows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from apps.core.database import array_literal, fetch
from apps.memories.memory_types import SUMMARISER
from apps.search.pools import Pool

#: The message before a candidate and the two after it are ranked too. Each of those is read with
#: two before it and one after, which makes three on either side.
_REACH = 3
_RANKED_BEFORE, _RANKED_AFTER = 1, 2
_MOST_LOOKED_AT = 12  # Messages outside the pool are passed over, up to a point.


@dataclass
class Threads:
    previous: dict[str, str] = field(default_factory=dict)
    following: dict[str, str] = field(default_factory=dict)
    #: The neighbours that become candidates themselves.
    ranked: list[str] = field(default_factory=list)


def read_threads(pool: Pool, seeds: Sequence[str], most: int) -> Threads:
    """Read the messages around the first `most` of the seeds that are in a thread."""
    threads = Threads()
    rows = fetch(
        f"""
        SELECT seed.id::text, {_side(pool, "<", "DESC")}, {_side(pool, ">", "ASC")}
        FROM unnest(%s::uuid[]) AS wanted(id),
        LATERAL (SELECT * FROM memories_memory WHERE id = wanted.id OFFSET 0) seed
        WHERE seed.thread <> '' LIMIT {most:d}
        """,
        [*pool.params, *pool.params, array_literal(seeds)],
    )
    for seed, before, after in rows:
        threads.ranked += before[:_RANKED_BEFORE] + after[:_RANKED_AFTER]
        for earlier, later in pairwise([*reversed(before), seed, *after]):
            threads.previous[later], threads.following[earlier] = earlier, later
    return threads


def _side(pool: Pool, beyond: str, direction: str) -> str:
    return f"""ARRAY(
        SELECT id::text FROM (
            SELECT * FROM memories_memory
            WHERE team_id = seed.team_id AND thread = seed.thread AND NOT thread = '' AND end_user = seed.end_user
              AND proposed_by <> '{SUMMARISER}'
              AND (occurred_at, id) {beyond} (seed.occurred_at, seed.id)
            ORDER BY occurred_at {direction}, id {direction} LIMIT {_MOST_LOOKED_AT}
        ) memories_memory WHERE {pool.where} LIMIT {_REACH}
    )"""
