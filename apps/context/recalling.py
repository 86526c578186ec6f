"""What an agent should know before a task."""

from dataclasses import dataclass, replace
from typing import Annotated

from django.db.models import Q
from pydantic import Field

from apps.context.block import Block, Entry, Matters, Sections, build_block
from apps.context.excerpts import Excerpter
from apps.context.lessons import lessons_for
from apps.context.matters import gather_matters
from apps.context.model_work import summaries_for, with_replacements
from apps.context.personal import with_preferences
from apps.context.pins import pins_for
from apps.context.receipts import record_receipts
from apps.context.relevant import relevant_columns, relevant_memories
from apps.core import limits
from apps.core.actor import Actor
from apps.core.database import fetch, snapshot
from apps.core.end_users import NOBODY
from apps.core.inputs import Input, Name, OptionalName, Tags, Text, count
from apps.memories.filters import IN_USE, LESSONS, SUMMARIES, true_at
from apps.memories.inputs import MemoryFilter
from apps.memories.models import REVIEWED, Memory
from apps.memories.sorts import FAILURE_EXTRACTOR, RELATION
from apps.memories.stats.access import note_access
from apps.search.hits import load_memories
from apps.search.inputs import Search
from apps.search.ranking import Ranking
from apps.search.searching import Searcher
from apps.teams.agents import agent_meant, reading_as

DEFAULT_BUDGET = 1500
_TOKENS_PER_SHORT_ENTRY = 75
_FEWEST_HITS = 10
_MOST_FACTS = 10
_TEAMS_FACTS = IN_USE & Q(kind=RELATION, end_user=NOBODY) & true_at(None)
#: An end user's facts stand with the rest of what is known about them.
_OTHER_MEMORIES = IN_USE & ~LESSONS & ~SUMMARIES & (~Q(kind=RELATION) | (~Q(end_user=NOBODY) & true_at(None)))
_WHAT_THE_TEAM_HAS = f"""
    SELECT EXISTS (SELECT FROM memories_memory WHERE team_id = %(team)s AND proposed_by = '{FAILURE_EXTRACTOR}'),
           EXISTS (SELECT FROM memories_memory WHERE team_id = %(team)s AND end_user = '' AND kind = '{RELATION}'),
           EXISTS (SELECT FROM memories_memory WHERE team_id = %(team)s AND is_pinned),
           policy.judges, policy.summarises
    FROM (SELECT) nothing LEFT JOIN teams_policy policy ON policy.team_id = %(team)s
"""


class ContextRequest(Input):
    task: Text
    agent_id: Name | None = None
    skill: OptionalName = ""
    run_id: OptionalName = ""
    tags: Tags | None = None
    token_budget: Annotated[int, count(limits.CONTEXT_TOKENS)] = DEFAULT_BUDGET
    curated_only: bool = False
    #: The marks of earlier contexts, whose entries are then left out.
    already_told: Annotated[list[Name], Field(max_length=limits.TOLD_MARKS)] = []


@dataclass(frozen=True)
class Context:
    text: str
    entries: list[Entry]
    tokens: int
    warning: str

    @property
    def memories(self) -> list[Memory]:
        return [entry.memory for entry in self.entries]

    @property
    def marks(self) -> list[str]:
        return [entry.mark for entry in self.entries]


def build_context(actor: Actor, request: ContextRequest) -> Context:
    reader, agent_id = reading_as(actor, request.agent_id), agent_meant(actor, request.agent_id)
    context = _recall(reader, agent_id, request)
    note_access(context.memories)
    if request.run_id and context.memories:
        record_receipts(reader, request.run_id, agent_id, context.entries)
    return context


def preview_context(actor: Actor, request: ContextRequest) -> Context:
    """Build a context without counting a use of its memories or leaving receipts."""
    return _recall(reading_as(actor, request.agent_id), agent_meant(actor, request.agent_id), request)


def _recall(reader: Actor, agent_id: str, request: ContextRequest) -> Context:
    most_entries = request.token_budget // _TOKENS_PER_SHORT_ENTRY + 1
    wanted = min(max(most_entries // 2, _FEWEST_HITS), limits.SEARCH_HITS)
    search = Search(query=request.task, filter=MemoryFilter(tags=request.tags), limit=wanted)
    searcher = Searcher(reader, search)
    trusted = REVIEWED if request.curated_only else Q()

    with snapshot():
        [(has_lessons, has_facts, has_pins, judges, summarises)] = fetch(_WHAT_THE_TEAM_HAS, {"team": reader.team_id})
        pins = pins_for(reader, request.tags) if has_pins else []
        unpinned = trusted & ~Q(pk__in=[pin.pk for pin in pins]) if pins else trusted
        lessons = lessons_for(searcher, unpinned, agent_id, request.skill) if has_lessons else []
        facts = relevant_memories(searcher.rank(_TEAMS_FACTS & unpinned), _MOST_FACTS) if has_facts else []
        rankings = searcher.rank_apart(_OTHER_MEMORIES & unpinned, is_broad=not request.curated_only, with_rules=True)
        memories, *of_end_user = (_matters_in(ranking, most_entries) for ranking in rankings)
        personal = with_preferences(searcher, _OTHER_MEMORIES & unpinned, *of_end_user) if of_end_user else {}
        sections = Sections(personal, memories, facts, lessons, pins)
        if judges:
            sections = _as_judged(searcher, unpinned, sections)

        excerpter = Excerpter(searcher.query, searcher.space)
        told = set(request.already_told)
        block = build_block(sections, request.token_budget, excerpter, told)
        hits = [*personal, *memories]
        if summarises and (summaries := summaries_for(searcher, unpinned, hits, block, len(hits) >= most_entries)):
            block = build_block(replace(sections, summaries=summaries), request.token_budget, excerpter, told)
    untold_pins = [pin for pin in pins if Entry(pin, None).mark not in told] if told else pins
    warning = f"{searcher.warning} {_pin_warning(untold_pins, block)}".strip()
    return Context(block.text, block.entries, block.tokens, warning)


def _as_judged(searcher: Searcher, among: Q, sections: Sections) -> Sections:
    personal, of_theirs = with_replacements(searcher, among, sections.personal)
    memories, of_teams = with_replacements(searcher, among, sections.memories)
    return replace(sections, personal=personal, memories=memories, replaced=of_theirs | of_teams)


def _pin_warning(pins: list[Memory], block: Block) -> str:
    left_out = len(set(pins) - {entry.memory for entry in block.entries})
    return f"{left_out} of the {len(pins)} pinned memories did not fit. Raise the budget." if left_out else ""


def _matters_in(ranking: Ranking | None, most: int) -> Matters:
    matters = gather_matters(ranking, relevant_columns(ranking, most)) if ranking else {}
    return dict(zip(load_memories(list(matters)), matters.values(), strict=True))
