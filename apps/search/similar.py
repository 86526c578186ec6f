"""The memories that a reviewer should see beside a proposal."""

from apps.core.actor import Actor
from apps.memories.inputs import MemoryFilter
from apps.memories.models import CURATED_TIERS, Memory
from apps.search.hits import Hit
from apps.search.inputs import Search
from apps.search.searching import find

MOST_SIMILAR = 4
_HITS_READ = 12
_CHARACTERS_COMPARED = 400
_LEAST_SIMILARITY = 0.45
_LEAST_SHARED_WORDS = 0.5


def similar_to(actor: Actor, memory: Memory) -> list[Hit]:
    """Curated ones first, and then the most alike."""
    hits = _alike(actor, memory, MemoryFilter())
    is_crowded = len(hits) >= _HITS_READ - 1
    if is_crowded and not any(hit.memory.is_curated for hit in hits):
        hits += _alike(actor, memory, MemoryFilter(tiers=CURATED_TIERS))
    hits.sort(key=lambda hit: (not hit.memory.is_curated, -(hit.similarity or hit.term_coverage)))
    return hits[:MOST_SIMILAR]


def _alike(actor: Actor, memory: Memory, wanted: MemoryFilter) -> list[Hit]:
    opening = memory.searchable_text.strip()[:_CHARACTERS_COMPARED]
    search = Search(query=opening, filter=wanted, limit=_HITS_READ, with_copies=True)
    return [hit for hit in find(actor, search).hits if hit.memory != memory and _is_alike(hit)]


def _is_alike(hit: Hit) -> bool:
    return hit.term_coverage >= _LEAST_SHARED_WORDS if hit.similarity is None else hit.similarity >= _LEAST_SIMILARITY
