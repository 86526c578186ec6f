"""The memories that a reviewer or a writer should see beside a new one."""

from uuid import UUID

from apps.core.actor import Actor
from apps.core.prefetching import prefetched
from apps.memories.filters import IN_USE
from apps.memories.inputs import MemoryFilter
from apps.memories.memory_types import MESSAGES, SUMMARIES
from apps.memories.models import CURATED_TIERS, Memory
from apps.search.hits import Hit
from apps.search.inputs import Search
from apps.search.searching import find
from apps.teams.agents import reading_as

MOST_SIMILAR = 4
_HITS_READ = 12
_CHARACTERS_COMPARED = 400
#: Under this cosine, two notes are seldom about the same thing, and a reviewer would only be distracted.
_LEAST_SIMILARITY = 0.45
#: Takes the cosine's place while either memory waits for its vector.
_LEAST_SHARED_WORDS = 0.5
_MOST_FOR_A_WRITER = 3
#: Low, since a correction is often worded unlike what it corrects.
_LEAST_LIKENESS = 0.2


def similar_to(actor: Actor, memory: Memory) -> list[Hit]:
    """The memories most like this one, for a reviewer: curated ones first, and then the most alike."""
    hits = _alike(actor, memory, MemoryFilter())
    is_crowded = len(hits) >= _HITS_READ - 1
    if is_crowded and not any(hit.memory.is_curated for hit in hits):
        hits += _alike(actor, memory, MemoryFilter(tiers=CURATED_TIERS))
    hits.sort(key=lambda hit: (not hit.memory.is_curated, -(hit.similarity or hit.term_coverage)))
    return hits[:MOST_SIMILAR]


def _opening_of(memory: Memory) -> str:
    return memory.searchable_text.strip()[:_CHARACTERS_COMPARED]


def _alike(actor: Actor, memory: Memory, wanted: MemoryFilter) -> list[Hit]:
    search = Search(query=_opening_of(memory), filter=wanted, limit=_HITS_READ, with_copies=True)
    return [
        hit for hit in find(actor.working_in(memory.project), search).hits if hit.memory != memory and _is_alike(hit)
    ]


def _is_alike(hit: Hit) -> bool:
    return hit.term_coverage >= _LEAST_SHARED_WORDS if hit.similarity is None else hit.similarity >= _LEAST_SIMILARITY


def may_repeat_or_replace(actor: Actor, memory: Memory) -> list[Hit]:
    """The memories that a new one may repeat or replace, most alike first."""
    search = Search(query=_opening_of(memory), limit=_HITS_READ, with_copies=True)
    hits = find(actor, search, IN_USE & ~MESSAGES & ~SUMMARIES).hits
    related = [hit for hit in hits if hit.memory != memory and _likeness(hit) >= _LEAST_LIKENESS]
    return sorted(related, key=_likeness, reverse=True)[:_MOST_FOR_A_WRITER]


def similar_for_writer(actor: Actor, memory: Memory) -> list[Hit]:
    """`may_repeat_or_replace` within the tags of the memory's agent, looked up once however often it is asked for."""

    def load(_: object) -> dict[UUID, list[Hit]]:
        return {memory.pk: may_repeat_or_replace(reading_as(actor, memory.agent_id or None), memory)}

    return prefetched(memory, ("similar", memory.pk), load)[memory.pk]


def _likeness(hit: Hit) -> float:
    return hit.term_coverage if hit.similarity is None else hit.closeness
