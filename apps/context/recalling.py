"""What an agent should know before a task."""

from dataclasses import dataclass
from typing import Annotated

from apps.context.block import build_block
from apps.context.relevant import relevant_hits
from apps.core import limits
from apps.core.actor import Actor
from apps.core.inputs import Input, Name, OptionalName, Tags, Text, count
from apps.memories.access import note_access
from apps.memories.filters import CURATED
from apps.memories.inputs import MemoryFilter
from apps.memories.models import Memory
from apps.search.inputs import Search
from apps.search.searching import find
from apps.teams.agents import reading_as

_TOKENS_PER_SHORT_ENTRY = 75
_FEWEST_HITS = 20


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
    reader = reading_as(actor, request.agent_id)
    wanted = min(max(request.token_budget // _TOKENS_PER_SHORT_ENTRY, _FEWEST_HITS), limits.SEARCH_HITS)
    search = Search(query=request.task, filter=MemoryFilter(tags=request.tags), limit=wanted)
    results = find(reader, search, CURATED if request.curated_only else None)
    block = build_block([hit.memory for hit in relevant_hits(results.hits)], request.token_budget)
    note_access(block.memories)
    return Context(block.text, block.memories, block.tokens, results.warning)
