"""Keeping the graph in step with memories, inside the transaction that changes them."""

from collections.abc import Sequence
from uuid import UUID

from apps.core.actor import Actor
from apps.core.scope import Scope
from apps.graph import entities, timelines
from apps.graph.entities import WORKSPACE, Mention
from apps.graph.models import Edge
from apps.memories.memory_types import MemoryTypes
from apps.memories.models import Memory

#: A keyed memory of this confidence is in the graph. That gives it no more trust than its tier does.
KEYED_CONFIDENCE = 0.7
KEYED_RELATION = "remembers"


def lock_entities_of(memories: Sequence[Memory]) -> list[UUID]:
    """Lock the entities of these facts.

    That also protects the other facts on their timelines, which need no lock yet.
    """
    if facts := [memory for memory in memories if memory.type == MemoryTypes.FACT]:
        entities.lock_graph(facts[0].team_id, shared=True)
        ends = Edge.objects.filter(memory__in=facts).values_list("source", "named_source", "named_target")
        entities.lock_entities({pk for of_edge in ends for pk in of_edge})
    return []


def on_revision(actor: Actor, memories: Sequence[Memory]) -> None:
    if facts := [memory.pk for memory in memories if memory.type == MemoryTypes.FACT]:
        entities.lock_graph(actor.team_id, shared=True)
        timelines.settle(Edge.objects.filter(pk__in=facts))
    for memory in memories:
        if memory.key and memory.confidence < KEYED_CONFIDENCE:
            on_erasure(actor, [memory.pk])
        elif memory.key and not Edge.objects.filter(pk=memory.pk).exists():
            _link_key(memory)


def on_erasure(actor: Actor, memory_ids: Sequence[UUID]) -> None:
    stored = Edge.objects.filter(pk__in=memory_ids)
    if stored.exists():
        entities.lock_graph(actor.team_id, shared=True)
        edges = list(stored)
        stored.delete()
        timelines.settle(edges)
        entities.drop_orphans({pk for edge in edges for pk in (edge.named_source_id, edge.named_target_id)})


def _link_key(memory: Memory) -> None:
    sort, owner = ("workflow", memory.workflow_id) if memory.workflow_id else (WORKSPACE, WORKSPACE)
    scope = Scope(memory.team_id).for_end_user(memory.end_user)
    edge = entities.link(scope, Mention.exactly(sort, owner), Mention.exactly("key", memory.key))
    edge.memory, edge.relation_type, edge.valid_at = memory, KEYED_RELATION, memory.occurred_at
    edge.save(force_insert=True)
