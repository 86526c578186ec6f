"""Adding and ending facts."""

from typing import Any

from django.db.models import Q
from django.utils import timezone
from pydantic import ValidationInfo, field_validator

from apps.core.actor import Actor, Role
from apps.core.background import send_after_commit
from apps.core.database import atomic_write
from apps.core.errors import Invalid, NotFound
from apps.core.inputs import Fraction, Input, Moment, Name, OptionalName, Tags, Text
from apps.core.text import fold_case
from apps.graph.entities import Mention, link, named
from apps.graph.loading import load_facts
from apps.graph.models import Edge
from apps.graph.names import AnyEntityType, EntityName, Relation
from apps.graph.timelines import ended_by_trying
from apps.memories import trust
from apps.memories.filters import true_at, visible, with_status
from apps.memories.inputs import AnyTier, NewMemory, SeenMemory
from apps.memories.memory_types import FACTS, RELATION, MemoryTypes
from apps.memories.models import CURATED_TIERS, REJECTED_BY_A_CURATOR, Action, Memory, Status, Tier
from apps.memories.writing.changes import create, revise
from apps.memories.writing.locking import lock_memory
from apps.memories.writing.storing import draft_memory, repeat
from apps.providers.language import configured_language_model
from apps.teams.agents import writing_as
from apps.teams.credentials import refuse_secret_names, screened

_FIELDS_TO_SCREEN = ("source_entity", "target_entity", "fact")


class NewFact(Input):
    source_entity: EntityName
    target_entity: EntityName
    fact: Text
    relation_type: Relation | None = None
    source_type: AnyEntityType | None = None
    target_type: AnyEntityType | None = None
    valid_at: Moment | None = None
    exclusive: bool = False
    tier: AnyTier = Tier.PROPOSED
    tags: Tags | None = None
    confidence: Fraction | None = None
    agent_id: Name | None = None
    run_id: OptionalName = ""

    @field_validator("valid_at", mode="before")
    @classmethod
    def _today_means_now(cls, moment: Any) -> Any:
        """Read today's date as now. As midnight, it would come before the facts that were added earlier today."""
        return None if moment == timezone.localdate().isoformat() else moment

    @field_validator("exclusive")
    @classmethod
    def _of_a_relation(cls, exclusive: bool, info: ValidationInfo) -> bool:
        if exclusive and not info.data.get("relation_type"):
            raise ValueError("An exclusive fact ends the one before of the same relation, so give its relation type.")
        return exclusive


class FactEnd(SeenMemory):
    #: Now by default.
    at: Moment | None = None
    run_id: OptionalName = ""


@atomic_write
def add_fact(actor: Actor, new: NewFact) -> Edge:
    actor.require(Role.AGENT, "add facts")
    writer = writing_as(actor, new.agent_id)
    refuse_secret_names(actor.team_id, relation_type=new.relation_type)
    new = new.model_copy(update={name: screened(actor.team_id, getattr(new, name), name) for name in _FIELDS_TO_SCREEN})
    # An end user's entities are not tidied by a model, since nobody would review its merges.
    to_tidy = bool(configured_language_model()) and not actor.end_user
    common = new.model_dump(include={"tier", "tags", "confidence", "agent_id", "run_id"})
    as_memory = NewMemory(**common, content=new.fact, occurred_at=new.valid_at)
    source, target = Mention.of(new.source_entity, new.source_type), Mention.of(new.target_entity, new.target_type)
    edge = link(actor.scope, source, target, to_tidy=to_tidy)
    edge.relation_type, edge.is_exclusive = new.relation_type or "", new.exclusive
    # After the locks, so that "now" is in the order of writing.
    memory = draft_memory(writer, as_memory, kind=RELATION, heading=edge.heading)

    if repeated := _repeated_by(writer, edge, memory, is_dated=bool(new.valid_at)):
        repeat(writer, repeated, as_memory)
        return load_facts(actor, [repeated.pk])[0]

    edge.memory, edge.valid_at = memory, memory.occurred_at
    edge.by_curator, edge.by_limited_writer = writer.has(Role.CURATOR), not writer.scope.has_every_tag
    edge.save(force_insert=True)  # The edge is saved first, since creating the memory works out the timeline from it.
    create(writer, [memory])
    if to_tidy:
        send_after_commit("apps.graph.tasks.tidy_entities")
    return load_facts(actor, [edge.pk])[0]


@atomic_write
def ended_by_adding(actor: Actor, new: NewFact) -> list[Memory]:
    """The facts that `add_fact` would cut short, as they stand now."""
    sources = named(actor.scope, new.source_entity)
    timeline = Edge.objects.filter(source__in=sources, relation_type=new.relation_type or "")
    return ended_by_trying(actor, timeline, lambda: add_fact(actor, new))


@atomic_write
def end_fact(actor: Actor, end: FactEnd) -> Edge:
    """Record that a fact stopped being true. The fact stays in history."""
    memory = lock_memory(actor, end)
    if memory.type != MemoryTypes.FACT:
        raise NotFound("No fact has this id.", field="id")
    trust.require_change(actor, memory)
    if end.at or memory.ended_at is None:
        ended_at = end.at or timezone.now()
        if ended_at < memory.occurred_at:
            raise Invalid("Is before the fact became true.", field="at")
        revise(actor, memory, Action.ENDED, end.run_id, ended_at=ended_at)
    return load_facts(actor, [memory.pk])[0]


def _repeated_by(writer: Actor, edge: Edge, draft: Memory, *, is_dated: bool) -> Memory | None:
    alike = Edge.objects.filter(source=edge.source, target=edge.target, relation_type=edge.relation_type)
    if draft.is_curated:  # Promoting an exclusive proposal would end facts that this writer never asked to end.
        alike = alike.filter(Q(is_exclusive=edge.is_exclusive) | Q(memory__tier__in=CURATED_TIERS))
    # A fact repeats another that held on its date. On the very same date it is a retry, even if that one has ended.
    held_then = Q(occurred_at=draft.occurred_at)
    # An exclusive fact with another date is no repeat: whatever is later found to have held before it must end on that
    # date.
    if not (edge.is_exclusive and is_dated):
        held_then |= true_at(draft.occurred_at)
    standing = (with_status(Status.ACTIVE) & held_then) | REJECTED_BY_A_CURATOR
    for memory in visible(writer).filter(FACTS, standing, pk__in=alike.values("pk"), tags=draft.tags):
        if fold_case(memory.content) == fold_case(draft.content):
            return Memory.objects.select_for_update(no_key=True).filter(pk=memory.pk).first()
    return None
