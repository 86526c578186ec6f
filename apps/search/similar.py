"""The memories that a reviewer should see beside a proposal."""

from apps.core.actor import Actor
from apps.memories.models import Memory
from apps.search.hits import Hit
from apps.search.inputs import Search
from apps.search.searching import find

MOST_SIMILAR = 4
_CHARACTERS_COMPARED = 400
_LEAST_SIMILARITY = 0.45
_LEAST_SHARED_WORDS = 0.5


def similar_to(actor: Actor, memory: Memory) -> list[Hit]:
    """Most alike first."""
    opening = memory.searchable_text.strip()[:_CHARACTERS_COMPARED]
    search = Search(query=opening, limit=2 * MOST_SIMILAR, with_copies=True)
    hits = [hit for hit in find(actor, search).hits if hit.memory != memory and _is_alike(hit)]
    return sorted(hits, key=lambda hit: -(hit.similarity or hit.term_coverage))[:MOST_SIMILAR]


def _is_alike(hit: Hit) -> bool:
    return hit.term_coverage >= _LEAST_SHARED_WORDS if hit.similarity is None else hit.similarity >= _LEAST_SIMILARITY
