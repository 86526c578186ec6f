"""What a lookup gives: the memories that may answer a query, before anything more is read about them.

A broad pool is ranked first and then checked row by row until enough are found. A narrow one is listed first and
ranked whole. In the statements of both, `OFFSET 0` keeps Postgres from merging the steps into another plan.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from apps.core.database import fetch
from apps.search.pools import Pool


class Effort(Enum):
    """How far a lookup goes in a pool that is too large to list."""

    #: One pass, which finds only the memories that are among the best of the whole team.
    BRIEF = auto()
    #: Further passes while it has too few candidates.
    USUAL = auto()
    #: Every memory is scored.
    EXHAUSTIVE = auto()


class Candidate(NamedTuple):
    #: Ids stay text throughout ranking: UUID objects cost a tenth of a search.
    id: str
    score: float
    length: int
    digest: int
    sets_a_rule: bool


#: A lookup's candidates, best first.
Found = list[Candidate]


def fetch_candidates(best: str, params: Sequence[object]) -> Found:
    """`best` is a statement that selects `memory_id` and `score`."""
    rows = fetch(
        f"""
        SELECT best.memory_id::text, score, length, digest, sets_a_rule FROM ({best}) best,
        LATERAL (SELECT length, digest, sets_a_rule FROM index_termlist WHERE memory_id = best.memory_id OFFSET 0) list
        WHERE score IS NOT NULL
        """,
        params,
    )
    return list(map(Candidate._make, rows))


def latest(pool: Pool, wanted: int) -> Found:
    """The pool's newest memories, for a query that names a time and nothing else."""
    newest_first = f"FROM memories_memory WHERE {pool.where} ORDER BY occurred_at DESC LIMIT {wanted:d}"
    return fetch_candidates(f"SELECT id AS memory_id, 0::float AS score {newest_first}", pool.params)
