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
from apps.memories.memory_types import MemoryTypes
from apps.memories.models import Action, Memory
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
    if memory.type != MemoryTypes.FACT:
        raise NotFound("No fact has this id.", field="id")
    trust.require_change(actor, memory)
    edge = Edge.objects.get(pk=memory.pk)
    text = correction.fact or memory.content
    source, text = _corrected(edge.source_name, correction.source_entity, memory.content, text)
    target, text = _corrected(edge.target_name, correction.target_entity, memory.content, text)
    new = NewFact(
        source_entity=source,
        target_entity=target,
        source_type=edge.source_type if source == edge.source_name and edge.source_type else None,
        target_type=edge.target_type if target == edge.target_name and edge.target_type else None,
        fact=text,
        relation_type=correction.relation_type or edge.relation_type or None,
        valid_at=edge.valid_at,
        exclusive=edge.is_exclusive,
        tier=memory.tier,
        tags=actor.tags_of(memory),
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


def _corrected(name: str, given_name: str | None, old_text: str, text: str) -> tuple[str, str]:
    """An entity's name and the fact's text after a correction.

    If only one of them is given, the other is changed to match.
    """
    if given_name is None:
        return _name_after_rewording(name, old_text, text, field="fact"), text
    if given_name != name and not _naming(given_name).search(text):
        return given_name, _naming(name).sub(lambda _: given_name, text)
    return given_name, text


def on_rewording(memory: Memory, content: str, action: Action) -> None:
    """Move a fact's edge where its new text has another name in an entity's place."""
    if memory.type != MemoryTypes.FACT:
        return
    edge = Edge.objects.get(pk=memory.pk)
    names = [edge.source_name, edge.target_name]
    if action == Action.RESTORED:  # The earlier text was accepted once, whatever it says.
        source, target = (_name_in_place_of(name, memory.content, content) or name for name in names)
    else:
        source, target = (_name_after_rewording(name, memory.content, content, field="content") for name in names)
    if [source, target] != names:
        _move(edge, memory, Mention.of(source, edge.source_type), Mention.of(target, edge.target_type))


def _name_after_rewording(name: str, before: str, after: str, field: str) -> str:
    other = _name_in_place_of(name, before, after)
    if other and _is_named_alike(other, name):
        return other
    if _naming(name).search(before) and not _naming(name).search(after):
        cure = "Change nothing but the name, or give the new entity as well (with correctFact, in the API)."
        raise Invalid(f"No longer names {name!r}, which this fact is about. {cure}", field=field)
    return name


def _naming(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)


def _name_in_place_of(name: str, before: str, after: str) -> str | None:
    """What stands where the name stood, if the rest of the text is as it was."""
    first, *later = map(re.escape, _naming(name).split(before))
    found = later and re.fullmatch(f"{first}(?P<name>.+){'(?P=name)'.join(later)}", after)
    return found["name"].strip() if found and len(found["name"].split()) <= _MOST_WORDS_OF_A_NAME else None


def _is_named_alike(other: str, name: str) -> bool:
    """Whether some words are certainly one name. "Globex now" and "Globex, Hooli" are not."""
    if name.islower():
        return len(other.split()) == len(name.split()) and not re.search(r"[,;]", other)
    return all(re.fullmatch(r"[\w&.'-]*[\w&]", word) and not word[0].islower() for word in other.split())


def _move(edge: Edge, memory: Memory, source: Mention, target: Mention) -> None:
    left = Edge.objects.get(pk=edge.pk)
    linked = entities.link(Scope(memory.team_id).for_end_user(memory.end_user), source, target)
    for name in ("source", "target", "named_source", "named_target", "source_name", "target_name"):
        setattr(edge, name, getattr(linked, name))
    edge.save()
    memory.heading = edge.heading
    timelines.settle([left])
    entities.drop_orphans([left.named_source_id, left.named_target_id])
