"""What an agent should know before a task: gather candidates, choose among them, and write the block."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from django.db.models import Q

from apps.context.block import Entry, build_block
from apps.context.choice import Choice
from apps.context.choosing import Chooser
from apps.context.excerpts import Excerpter
from apps.context.features import features_of
from apps.context.gathering import Gatherer
from apps.context.inputs import ContextRequest
from apps.context.model import FITTED, ContextModel
from apps.context.omissions import Omission, omissions
from apps.context.receipts import record_receipts
from apps.context.sections import choose_all
from apps.context.shortfalls import describe_shortfall
from apps.context.summaries import with_summaries
from apps.core.actor import Actor
from apps.core.database import snapshot
from apps.core.prefetching import prefetch_together
from apps.index.spaces import active_space
from apps.memories.models import REVIEWED, Memory
from apps.memories.stats.access import note_access
from apps.teams.agents import agent_meant, reading_as


@dataclass(frozen=True)
class Context:
    #: Whoever asked, within the tags of the agent that they asked for.
    reader: Actor
    agent_id: str
    text: str
    entries: list[Entry]
    tokens: int
    warning: str
    #: What was chosen, and found no room in the budget.
    crowded_out: Choice
    #: Gives all that was weighed and not told.
    omissions: Callable[[], Iterator[Omission]]
    #: Whether something that bears on the task was told, now or earlier in the conversation.
    is_answered: bool
    #: The embedder did not answer.
    is_by_keywords: bool
    #: Whether the team's policy is to keep recalls.
    keeps_recalls: bool
    #: Set where it has been kept as a recall.
    recall_id: UUID | None = None

    @property
    def memories(self) -> list[Memory]:
        return [entry.memory for entry in self.entries]

    @property
    def marks(self) -> list[str]:
        return [entry.mark for entry in self.entries]


def build_context(actor: Actor, request: ContextRequest) -> Context:
    reader, agent_id = reading_as(actor, request.agent_id), agent_meant(actor, request.agent_id)
    context = _recall(reader, agent_id, request, FITTED)
    note_access(context.memories)
    if request.run_id and context.memories:
        record_receipts(reader, request.run_id, agent_id, context.entries)
    return context


def preview_context(actor: Actor, request: ContextRequest, model: ContextModel = FITTED) -> Context:
    """Build a context without counting a use of its memories or leaving receipts."""
    return _recall(reading_as(actor, request.agent_id), agent_meant(actor, request.agent_id), request, model)


def _recall(reader: Actor, agent_id: str, request: ContextRequest, model: ContextModel) -> Context:
    gatherer = Gatherer(reader, request, active_space(reader.team_id))
    chooser = Chooser(gatherer, model)
    trusted = REVIEWED if request.curated_only else Q()
    with snapshot():
        features = features_of(reader.team_id)
        choice = choose_all(chooser, trusted, features, agent_id)
        excerpter = Excerpter(gatherer.query_for_excerpts, gatherer.space)
        block = build_block(choice, request, excerpter)
        if features.summaries:
            choice = with_summaries(choice, block, gatherer, trusted)
            block = build_block(choice, request, excerpter)
    prefetch_together([entry.memory for entry in block.entries])
    warning = f"{gatherer.warning} {describe_shortfall(choice, block)}".strip()
    crowded_out = {each.memory for each in block.crowded_out}
    return Context(
        reader=reader,
        agent_id=agent_id,
        text=block.text,
        entries=block.entries,
        tokens=block.tokens,
        warning=warning,
        crowded_out=block.crowded_out,
        omissions=partial(omissions, choice, block, chooser),
        is_answered=any(each.bears_on_task and each.memory not in crowded_out for each in choice),
        is_by_keywords=bool(gatherer.warning),
        keeps_recalls=bool(features.recalls),
    )
