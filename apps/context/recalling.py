"""What an agent should know before a task: gather candidates, choose among them, and write the block."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from apps.context.block import Entry, build_block
from apps.context.choice import ALWAYS, Choice, Chosen, Section
from apps.context.choosing import Chooser
from apps.context.excerpts import Excerpter
from apps.context.files import choose_for_files
from apps.context.gathering import Gatherer
from apps.context.history import read_history
from apps.context.inputs import ContextRequest
from apps.context.lessons import choose_lessons
from apps.context.model import FITTED, ContextModel
from apps.context.omissions import Omission, omissions
from apps.context.pins import pins_for
from apps.context.preferences import with_preferences
from apps.context.profile import choose_profile
from apps.context.receipts import record_receipts
from apps.context.replacements import with_judged_replacements, with_proposals
from apps.context.shortfalls import describe_shortfall
from apps.context.summaries import with_summaries
from apps.core.actor import Actor
from apps.core.database import fetch, snapshot
from apps.core.end_users import NOBODY
from apps.core.prefetching import prefetch_together
from apps.index.spaces import active_space
from apps.memories.filters import IN_USE, true_at
from apps.memories.memory_types import FACTS, FAILURE_EXTRACTOR, LESSONS, PROFILE_FIELDS, RELATION, SUMMARIES
from apps.memories.models import REVIEWED, Memory
from apps.memories.stats.access import note_access
from apps.search.pools import Pools
from apps.teams.agents import agent_meant, reading_as

_MOST_FACTS = 10
_IS_PINNED = "A curator has pinned it, so it is told with every task."
_TEAMS_FACTS = IN_USE & FACTS & Q(end_user=NOBODY) & true_at(None)
#: An end user's facts stand with the rest of what is known about them.
_NO_FACT_OR_AN_END_USERS = ~FACTS | (~Q(end_user=NOBODY) & true_at(None))
ORDINARY_MEMORIES = IN_USE & ~LESSONS & ~SUMMARIES & ~PROFILE_FIELDS & _NO_FACT_OR_AN_END_USERS
_WHAT_THE_TEAM_USES = f"""
    SELECT EXISTS (SELECT FROM memories_memory WHERE team_id = %(team)s AND proposed_by = '{FAILURE_EXTRACTOR}'),
           EXISTS (SELECT FROM memories_memory WHERE team_id = %(team)s AND end_user = '' AND kind = '{RELATION}'),
           EXISTS (SELECT FROM memories_memory WHERE team_id = %(team)s AND is_pinned),
           EXISTS (SELECT FROM memories_memory WHERE team_id = %(team)s AND NOT paths = '{{}}'),
           policy.judges, policy.summarises, policy.recall_days > 0
    FROM (SELECT) nothing LEFT JOIN teams_policy policy ON policy.team_id = %(team)s
"""


class _Features(NamedTuple):
    """Which features a team uses. One query for them all spares most teams a query for each."""

    lessons: bool
    facts: bool
    pins: bool
    rules_for_paths: bool
    judgements: bool
    summaries: bool
    recalls: bool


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
        features = _Features(*fetch(_WHAT_THE_TEAM_USES, {"team": reader.team_id})[0])
        choice = _choose(chooser, trusted, features, agent_id)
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


def _choose(chooser: Chooser, trusted: Q, features: _Features, agent_id: str) -> Choice:
    gatherer = chooser.gatherer
    pins = pins_for(gatherer.reader, gatherer.request.tags) if features.pins else []
    unpinned = trusted & ~Q(pk__in=[pin.pk for pin in pins]) if pins else trusted
    pools = gatherer.pools(ORDINARY_MEMORIES & unpinned, is_broad=not gatherer.request.curated_only)
    of_team, *of_end_user = pools.parts

    shared = chooser.choose(gatherer.gather(Pools.of_one(of_team)), Section.TEAM)
    if features.facts:
        facts = gatherer.gather(gatherer.pools(_TEAMS_FACTS & unpinned))
        shared += chooser.choose(facts, Section.FACTS)[:_MOST_FACTS]
    lessons = choose_lessons(chooser, unpinned, agent_id) if features.lessons else []
    personal = []
    for pool in of_end_user:
        history = read_history(pool, gatherer.request) if gatherer.has_a_subject else None
        relevant = chooser.choose(gatherer.gather(Pools.of_one(pool), history), Section.END_USER)
        personal = with_preferences(relevant, pool)

    pinned = [Chosen(pin, Section.PINNED, ALWAYS, _IS_PINNED) for pin in pins]
    first = pinned + (choose_profile(gatherer, unpinned) if of_end_user else [])
    for_files = choose_for_files(gatherer, ORDINARY_MEMORIES & unpinned, has_rules=features.rules_for_paths)
    choice = [*first, *_put_first(for_files, [*personal, *sorted(shared + lessons, key=lambda each: -each.chance)])]
    if choice and not gatherer.request.curated_only:
        choice = with_proposals(choice, gatherer.pool_in_use([each.memory for each in first]))
    if choice and features.judgements:
        choice = with_judged_replacements(choice, gatherer, unpinned)
    return choice


def _put_first(first: Choice, found: Choice) -> Choice:
    """A memory that search has found too keeps what it may update, and its updates stay before it."""
    rest = {each.memory: each for each in found}
    moved = [
        replace(each, may_update=rest.pop(each.memory).may_update) if each.memory in rest else each for each in first
    ]
    ids = {each.memory.pk for each in first}
    updates = [rest.pop(memory) for memory, each in list(rest.items()) if each.may_update & ids]
    return [*updates, *moved, *rest.values()]
