"""Finding the edges around entities, and loading them as an actor may see them."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from apps.core.actor import Actor
from apps.core.database import array_literal, fetch, fetch_models
from apps.core.prefetching import prefetch_together
from apps.graph.models import Edge, Entity
from apps.memories.models import Memory
from apps.search.pools import Pool

#: How many of its own facts a limited caller's view of an entity is made from.
_MENTIONS_READ = 10


class Link(NamedTuple):
    """An edge, from one of its ends."""

    edge_id: UUID
    here: UUID
    there: UUID
    name: str
    stated_type: str


def links_of(entity_ids: Collection[UUID], pool: Pool, each: int, in_all: int | None = None) -> list[Link]:
    """These entities' latest edges, in either direction, whose memories are in the pool.

    At most `each` are read per entity and direction, so an entity with very many facts costs no more.
    """
    sides = [
        f"""(
            SELECT memory_id, {here}_id, {there}_id, {here}_name, {here}_type, valid_at FROM (
                SELECT * FROM kg_edges WHERE {here}_id = entity.id ORDER BY valid_at DESC OFFSET 0
            ) edge WHERE {pool.holds("edge.memory_id")} LIMIT {each:d}
        )"""
        for here, there in (("source", "target"), ("target", "source"))
    ]
    rows = fetch(
        f"""
        SELECT link.* FROM unnest(%s::uuid[]) AS entity(id), LATERAL ({" UNION ALL ".join(sides)}) link
        ORDER BY valid_at DESC, memory_id DESC LIMIT %s::bigint
        """,
        [array_literal(entity_ids), *pool.params, *pool.params, in_all],
    )
    return [Link(*row[:-1]) for row in rows]


def load_facts(actor: Actor, ids: Sequence[UUID]) -> list[Edge]:
    """Load facts with their memories and entities, in the order given. The caller has checked their scope."""
    edges = {edge.pk: edge for edge in fetch_models(Edge, ids)}
    for memory in prefetch_together(fetch_models(Memory, list(edges))):
        edges[memory.pk].memory = memory
    if any(edge.memory.end_user for edge in edges.values()):
        actor = actor.reaching_end_users()
    entities = entities_seen_by(actor, {pk for edge in edges.values() for pk in (edge.source_id, edge.target_id)})
    for edge in edges.values():
        edge.source, edge.target = entities[edge.source_id], entities[edge.target_id]
    return [edges[pk] for pk in ids if pk in edges]


def entities_seen_by(actor: Actor, ids: Collection[UUID]) -> dict[UUID, Entity]:
    """Names and types come from facts, so a limited caller gets only those that its own facts gave."""
    if actor.scope.has_all_shared:
        return {entity.pk: entity for entity in fetch_models(Entity, ids)}
    return _as_mentioned(actor, reversed(links_of(ids, Pool.of(actor.scope, Q()), _MENTIONS_READ)))


def _as_mentioned(actor: Actor, links: Iterable[Link]) -> dict[UUID, Entity]:
    seen: dict[UUID, Entity] = {}
    for link in links:
        entity = seen.setdefault(link.here, Entity(id=link.here, team_id=actor.team_id, name=link.name))
        entity.type = link.stated_type or entity.type
        if link.name not in (entity.name, *entity.aliases):
            entity.aliases.append(link.name)
    return seen
