"""An end user's history: what they have said, and what has been noted about them.

People state what matters in passing, in words that no later task shares. So a search of it is not enough.
"""

from collections import Counter
from dataclasses import dataclass

from apps.context.inputs import ContextRequest
from apps.context.markup import least_tokens_of
from apps.core.database import fetch
from apps.index.keywords import WRITTEN_TERMS
from apps.memories.memory_types import ASSISTANT_ROLES
from apps.search.pools import Pool

#: Anything older is found only by searching.
_MOST_READ = 1000
_MOST_UNUSUAL = 20


@dataclass(frozen=True)
class History:
    #: For each memory, how many of its terms the end user has used in no other conversation. A routine message has few.
    unrepeated_terms: dict[str, int]
    #: The share of their own memories that have next to no such terms.
    share_of_routine: float
    fits_the_budget: bool

    @property
    def candidates(self) -> list[str]:
        """The ids that a context considers whatever its task is."""
        ids = sorted(self.unrepeated_terms, key=self.unrepeated_terms.__getitem__, reverse=True)
        return ids if self.fits_the_budget else ids[:_MOST_UNUSUAL]


def read_history(pool: Pool, request: ContextRequest) -> History | None:
    rows = fetch(
        f"""
        SELECT id::text, coalesce(nullif(thread, ''), id::text), octet_length(content), (
            SELECT {WRITTEN_TERMS} FROM index_termlist WHERE memory_id = memory.id
            AND lower(coalesce(nullif(role, ''), author)) NOT IN {ASSISTANT_ROLES}
        )
        FROM (
            SELECT * FROM memories_memory WHERE {pool.where} AND document_id IS NULL
            ORDER BY occurred_at DESC LIMIT {_MOST_READ}
        ) memory
        """,
        pool.params,
    )
    if not rows:
        return None
    uses = {(term, conversation) for _, conversation, _, terms in rows for term in terms or ()}
    conversations_with = Counter(term for term, _ in uses)
    unrepeated = {id: sum(conversations_with[term] == 1 for term in terms or ()) for id, _, _, terms in rows}
    is_routine = [unrepeated[id] <= 1 for id, _, _, terms in rows if terms is not None]
    tokens = sum(least_tokens_of(size, is_compact=request.compact) for _, _, size, _ in rows)
    return History(unrepeated, sum(is_routine) / max(len(is_routine), 1), tokens <= request.token_budget)
