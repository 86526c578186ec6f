"""Replacements that someone has stated: proposals that wait for a curator, and a language model's judgements.

Unlike a likely update, these come with the memory that they replace however they are worded.
"""

from collections.abc import Iterator
from dataclasses import replace

from django.db.models import Q

from apps.context.choice import Choice, Chosen, Section
from apps.context.gathering import Gatherer
from apps.core.database import array_literal, fetch
from apps.memories.models import Judgement, Memory, Tier, Verdict
from apps.search.hits import load_memories
from apps.search.pools import Pool

_PROPOSALS_PER_MEMORY = 3
_IS_PROPOSED = "It is proposed as a replacement for another entry, and waits for a curator."
_WOULD_BE_REPLACED = "Another entry is proposed as its replacement, but it holds until a curator agrees."
_IS_JUDGED = "A language model has judged that it replaces another entry."


def with_proposals(choice: Choice, pool: Pool) -> Choice:
    """Tell each memory with the proposals to supersede it, and each such proposal with that memory."""
    pairs = _waiting_proposals(pool, [each.memory for each in choice])
    chosen = {each.memory: each for each in choice}
    for older, proposal in pairs:
        chance = max(chosen[each].chance for each in (older, proposal) if each in chosen)
        for memory, reason in ((older, _WOULD_BE_REPLACED), (proposal, _IS_PROPOSED)):
            each = chosen.get(memory) or Chosen(memory, _section_of(memory), chance, reason)
            chosen[memory] = replace(each, chance=max(each.chance, chance))
        chosen[proposal] = replace(chosen[proposal], would_replace=older.pk)
    return _side_by_side(chosen, pairs)


def with_judged_replacements(choice: Choice, gatherer: Gatherer, among: Q) -> Choice:
    chosen = {each.memory: each for each in choice}
    judged = Judgement.objects.filter(other__in=chosen, verdict=Verdict.REPLACES, memory__in=gatherer.memories(among))
    latest = {each.other_id: each.memory for each in judged.select_related("memory").order_by("memory__occurred_at")}
    pairs = [(latest[older.pk], older) for older in chosen if older.pk in latest]
    for newer, older in pairs:
        chance = chosen[older].chance
        each = chosen.get(newer) or Chosen(newer, _section_of(newer), chance, _IS_JUDGED)
        chosen[newer] = replace(each, chance=max(each.chance, chance))
        chosen[older] = replace(chosen[older], judged_replaced_by=newer.pk)
    return _side_by_side(chosen, pairs)


def _waiting_proposals(pool: Pool, memories: list[Memory]) -> list[tuple[Memory, Memory]]:
    """Pairs of a memory and a proposal to supersede it, both in the pool, that have one of `memories`."""
    ids = array_literal({pk for memory in memories for pk in (memory.pk, memory.supersedes_id) if pk})
    rows = fetch(
        f"""
        SELECT older.id::text, proposal.id::text FROM unnest(%s::uuid[]) AS older(id), LATERAL (
            SELECT id FROM (SELECT * FROM memories_memory WHERE supersedes_id = older.id OFFSET 0) memories_memory
            WHERE tier = '{Tier.PROPOSED}' AND {pool.where}
            ORDER BY id = ANY(%s::uuid[]) DESC, id DESC LIMIT {_PROPOSALS_PER_MEMORY}
        ) proposal WHERE {pool.holds("older.id")}
        """,
        [ids, *pool.params, ids, *pool.params],
    )
    pairs = [(older, proposal) for older, proposal in map(load_memories, rows)]
    return [pair for pair in pairs if not set(pair).isdisjoint(memories)]


def _section_of(memory: Memory) -> Section:
    return Section.END_USER if memory.end_user else Section.TEAM


def _side_by_side(chosen: dict[Memory, Chosen], pairs: list[tuple[Memory, Memory]]) -> Choice:
    """Keep the order, but move a pair up to where the first of its two memories stands."""

    def in_order() -> Iterator[Memory]:
        for memory in chosen:
            for pair in pairs:
                if memory in pair:
                    yield from pair
            yield memory

    return [chosen[memory] for memory in dict.fromkeys(in_order())]
