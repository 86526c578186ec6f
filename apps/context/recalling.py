"""What an agent should know before a task."""

from dataclasses import dataclass
from typing import Annotated

from django.db.models import Q

from apps.context.block import build_block
from apps.context.lessons import lessons_for
from apps.context.receipts import record_receipts
from apps.context.relevant import relevant_hits
from apps.core import limits
from apps.core.actor import Actor
from apps.core.inputs import Input, Name, OptionalName, Tags, Text, count
from apps.memories.access import note_access
from apps.memories.filters import IN_USE, LESSONS, REVIEWED, true_at
from apps.memories.inputs import MemoryFilter
from apps.memories.models import RELATION, Memory
from apps.search.inputs import Search
from apps.search.searching import Searcher
from apps.teams.agents import agent_meant, reading_as

_TOKENS_PER_SHORT_ENTRY = 75
_FEWEST_HITS = 20
_MOST_FACTS = 10


class ContextRequest(Input):
    task: Text
    agent_id: Name | None = None
    skill: OptionalName = ""
    run_id: OptionalName = ""
    tags: Tags | None = None
    token_budget: Annotated[int, count(limits.CONTEXT_TOKENS)] = 1500
    curated_only: bool = False


@dataclass(frozen=True)
class Context:
    text: str
    memories: list[Memory]
    tokens: int
    warning: str


def build_context(actor: Actor, request: ContextRequest) -> Context:
    reader, agent_id = reading_as(actor, request.agent_id), agent_meant(actor, request.agent_id)
    context = _recall(reader, agent_id, request)
    note_access(context.memories)
    if request.run_id and context.memories:
        record_receipts(reader, request.run_id, agent_id, context.memories)
    return context


def preview_context(actor: Actor, request: ContextRequest) -> Context:
    """It counts as no use of its memories, and leaves no receipts."""
    return _recall(reading_as(actor, request.agent_id), agent_meant(actor, request.agent_id), request)


def _recall(reader: Actor, agent_id: str, request: ContextRequest) -> Context:
    wanted = min(max(request.token_budget // _TOKENS_PER_SHORT_ENTRY, _FEWEST_HITS), limits.SEARCH_HITS)
    search = Search(query=request.task, filter=MemoryFilter(tags=request.tags), limit=wanted)
    searcher, trusted = Searcher(reader, search), REVIEWED if request.curated_only else Q()

    lessons = lessons_for(searcher, trusted, agent_id, request.skill)
    facts = _facts(searcher, trusted)
    results = searcher.find(IN_USE & trusted & ~LESSONS & ~Q(kind=RELATION), is_broad=not request.curated_only)
    block = build_block([hit.memory for hit in relevant_hits(results.hits)], facts, lessons, request.token_budget)
    return Context(block.text, block.memories, block.tokens, results.warning)


def _facts(searcher: Searcher, trusted: Q) -> list[Memory]:
    if not Memory.objects.filter(team_id=searcher.actor.team_id, kind=RELATION).exists():
        return []
    hits = searcher.find(Q(kind=RELATION) & IN_USE & true_at(None) & trusted).hits
    return [hit.memory for hit in relevant_hits(hits)][:_MOST_FACTS]
