"""Correcting a fact as a whole, so that its edge never says something other than its text."""

import re

from apps.core.actor import Actor
from apps.core.database import atomic_write
from apps.core.errors import Invalid, NotFound
from apps.core.inputs import OptionalName, Text
from apps.core.scope import Scope
from apps.graph import entities, timelines
from apps.graph.entities import Mention
from apps.graph.facts import NewFact, add_fact
from apps.graph.loading import load_facts
from apps.graph.models import Edge
from apps.graph.names import EntityName, Relation
from apps.memories import trust
from apps.memories.inputs import SeenMemory
from apps.memories.models import Action, Memory
from apps.memories.sorts import RELATION
from apps.memories.writing.changes import revise, supersede
from apps.memories.writing.locking import lock_memory

_MOST_WORDS_OF_A_NAME = 6


class FactCorrection(SeenMemory):
    """Fields left out stay as they are."""

    fact: Text | None = None
    source_entity: EntityName | None = None
    target_entity: EntityName | None = None
    relation_type: Relation | None = None
    run_id: OptionalName = ""


@atomic_write
def correct_fact(actor: Actor, correction: FactCorrection) -> Edge:
    """The corrected fact supersedes the wrong one, from the same date and with the same standing."""
    memory = lock_memory(actor, correction)
    if memory.kind != RELATION:
        raise NotFound("No fact has this id.", field="id")
    trust.require_change(actor, memory)
    edge = Edge.objects.get(pk=memory.pk)
    source, target = correction.source_entity or edge.source_name, correction.target_entity or edge.target_name
    new = NewFact(
        source_entity=source,
        target_entity=target,
        source_type=edge.source_type if source == edge.source_name and edge.source_type else None,
        target_type=edge.target_type if target == edge.target_name and edge.target_type else None,
        fact=correction.fact or memory.content,
        relation_type=correction.relation_type or edge.relation_type or None,
        valid_at=edge.valid_at,
        exclusive=edge.is_exclusive,
        tier=memory.tier,
        tags=actor.scope.visible_tags(memory.tags),
        confidence=memory.confidence,
        agent_id=None if actor.agent else memory.agent_id or None,
        run_id=correction.run_id,
    )
    writer = actor.acting_for(memory.end_user)
    corrected = add_fact(writer, new).memory
    if corrected != memory:
        supersede(actor, lock_memory(actor, SeenMemory(id=memory.pk)), corrected, correction.run_id)
        kept = {name: getattr(memory, name) for name in ("tags", "ended_at", "expires_at", "is_pinned")}
        locked = lock_memory(actor, SeenMemory(id=corrected.pk))
        revise(actor, locked, Action.EDITED, correction.run_id, supersedes_id=memory.pk, **kept)
    return load_facts(writer, [corrected.pk])[0]


def follow_rewording(memory: Memory, content: str, action: Action) -> None:
    """Move a fact's edge where its new text has another name in an entity's place, and nothing else is changed."""
    if memory.kind != RELATION:
        return
    edge = Edge.objects.get(pk=memory.pk)
    ends = [Mention.of(edge.source_name, edge.source_type), Mention.of(edge.target_name, edge.target_type)]
    for place, end in enumerate(ends):
        if not _naming(end.name).search(memory.content) or _naming(end.name).search(content):
            continue
        if name := _name_in_place_of(end.name, memory.content, content, must_look_like_one=action != Action.RESTORED):
            ends[place] = Mention.of(name, end.stated_type)
            _move(edge, memory, *ends)
        elif action != Action.RESTORED:
            raise Invalid(
                f"No longer names {end.name!r}, which this fact is about. Change the name alone,"
                " or give the new entity with correctFact.",
                field="content",
            )


def _naming(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)


def _name_in_place_of(name: str, before: str, after: str, *, must_look_like_one: bool) -> str | None:
    first, second, *others = map(re.escape, _naming(name).split(before))
    found = re.fullmatch(f"{first}(?P<name>.+){'(?P=name)'.join([second, *others])}", after)
    if not found or len(found["name"].split()) > _MOST_WORDS_OF_A_NAME:
        return None
    is_like_a_name = not found["name"].islower() or name.islower()
    return found["name"].strip() if is_like_a_name or not must_look_like_one else None


def _move(edge: Edge, memory: Memory, source: Mention, target: Mention) -> None:
    left = Edge.objects.get(pk=edge.pk)
    linked = entities.link(Scope(memory.team_id).for_end_user(memory.end_user), source, target)
    for name in ("source", "target", "named_source", "named_target", "source_name", "target_name"):
        setattr(edge, name, getattr(linked, name))
    edge.save()
    memory.heading = edge.heading
    timelines.settle([left])
    entities.drop_orphans([left.named_source_id, left.named_target_id])
