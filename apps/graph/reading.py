"""Looking entities and their facts up, and walking from one to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated
from uuid import UUID

from django.db.models import Exists, OuterRef, Q

from apps.core import limits
from apps.core.actor import Actor
from apps.core.database import snapshot
from apps.core.errors import Forbidden
from apps.core.inputs import Id, Input, Moment, Name, count
from apps.core.paging import Page, Paging, paginate
from apps.graph.entities import named, survivor_of, with_namesakes
from apps.graph.loading import entities_seen_by, links_of, load_facts
from apps.graph.models import Edge, Entity
from apps.graph.names import AnyEntityType
from apps.memories.filters import id_meant, reachable, true_at, unhidden, visible, with_status
from apps.memories.inputs import MemoryReference
from apps.memories.models import Status
from apps.search.pools import Pool

FactCount = Annotated[int, count(limits.PAGE_SIZE)]


class EntityReference(Input):
    id: Id


class EntityFilter(Input):
    #: Part of a name.
    query: Name | None = None
    entity_type: AnyEntityType | None = None
    limit: FactCount = 20


class _AroundAnEntity(Input):
    #: Any of its names, or its id.
    entity: Name
    as_of: Moment | None = None
    limit: FactCount = 100


class EntityFacts(_AroundAnEntity):
    include_history: bool = False


class Traversal(_AroundAnEntity):
    depth: Annotated[int, count(limits.TRAVERSAL_DEPTH)] = 2


@dataclass(frozen=True)
class Neighbourhood:
    facts: list[Edge]
    #: Whether the limit left facts out.
    truncated: bool

    @property
    def entities(self) -> list[Entity]:
        return list(dict.fromkeys(entity for fact in self.facts for entity in (fact.source, fact.target)))


def find_fact(actor: Actor, reference: MemoryReference) -> Edge | None:
    ids = list(reachable(actor).filter(pk=id_meant(actor, reference.id)).values_list("pk", flat=True))
    return next(iter(load_facts(actor, ids)), None)


def find_entity(actor: Actor, reference: EntityReference) -> Entity | None:
    ids = [survivor_of(each).pk for each in Entity.objects.filter(actor.scope.owners(), pk=reference.id)]
    return next(iter(entities_seen_by(actor, ids).values()), None)


def list_entities(actor: Actor, wanted: EntityFilter) -> list[Entity]:
    """The matching entities that the actor may see, sorted by name."""
    if actor.scope.has_all_shared:
        return page_of_entities(actor, wanted, Paging(first=wanted.limit)).rows

    entities = Entity.objects.filter(actor.scope.owners(), merged_into=None)
    own = Edge.objects.filter(memory__in=visible(actor))
    mentioned = Q()
    for side in ("source", "target"):
        conditions = {side: OuterRef("pk"), f"{side}_name__icontains": wanted.query or ""}
        if wanted.entity_type:
            conditions[f"{side}_type"] = wanted.entity_type
        mentioned |= Q(Exists(own.filter(**conditions)))
    ids = list(entities.filter(mentioned).order_by("pk").values_list("pk", flat=True)[: wanted.limit])
    return sorted(entities_seen_by(actor, ids).values(), key=lambda entity: entity.name)


def page_of_entities(actor: Actor, wanted: EntityFilter, paging: Paging) -> Page[Entity]:
    """For an actor with every tag, since an entity's row has the names that any tag scope gave it."""
    if not actor.scope.has_all_shared:
        raise Forbidden("A limited token cannot page through entities.")
    entities = Entity.objects.filter(actor.scope.owners(), merged_into=None)
    if wanted.query:
        is_named = Q(name__icontains=wanted.query) | Q(aliases__icontains=wanted.query)
        absorbed = Entity.objects.filter(actor.scope.owners(), is_named).exclude(merged_into=None)
        survivors = [survivor_of(each).pk for each in absorbed.select_related("merged_into")]
        entities = entities.filter(is_named | Q(pk__in=survivors))
    if wanted.entity_type:
        entities = entities.filter(type=wanted.entity_type)
    return paginate(entities, paging, "name")


def other_names_of(entities: Sequence[Entity]) -> dict[UUID, list[str]]:
    """Each entity's aliases, and the names of those that were merged into it. For an actor with every tag."""
    names = {entity.pk: list(entity.aliases) for entity in entities}
    survivors = {entity.pk: entity.pk for entity in entities}
    while absorbed := list(Entity.objects.filter(merged_into__in=survivors).order_by("name")):
        survivors = {each.pk: survivors[each.merged_into_id] for each in absorbed if each.merged_into_id}
        for each in absorbed:
            names[survivors[each.pk]] += [each.name, *each.aliases]
    return names


def page_of_facts(actor: Actor, entity: EntityReference, paging: Paging) -> Page[Edge]:
    """A page of an entity's facts: past and present, in both directions, latest first."""
    is_active = Exists(visible(actor).filter(with_status(Status.ACTIVE), pk=OuterRef("pk")))
    page = paginate(Edge.objects.filter(Q(source=entity.id) | Q(target=entity.id), is_active), paging, "-valid_at")
    return replace(page, rows=load_facts(actor, [edge.pk for edge in page.rows]))


def entity_facts(actor: Actor, request: EntityFacts) -> list[Edge]:
    """The facts about an entity, in both directions, latest first."""
    with snapshot():
        pool = _pool(actor, request, with_history=request.include_history)
        links = links_of(_entities_meant(actor, request.entity), pool, request.limit, 2 * request.limit)
        return load_facts(actor, list(dict.fromkeys(link.edge_id for link in links))[: request.limit])


def traverse(actor: Actor, request: Traversal) -> Neighbourhood:
    """Breadth first. Each hop gets its share of the limit, so that a hub on the first leaves room for the next."""
    with snapshot():
        pool = _pool(actor, request)
        frontier = _entities_meant(actor, request.entity)
        reached = set(frontier)
        # Ordered sets of edge ids: those within their hop's share, and those that fill any room left at the end.
        taken: dict[UUID, None] = {}
        spare: dict[UUID, None] = {}
        for hops_left in range(request.depth, 0, -1):
            room = request.limit - len(taken)
            links = links_of(frontier, pool, request.limit + 1, 2 * request.limit + 1) if frontier else []
            fresh = list({link.edge_id: link for link in links if link.edge_id not in taken}.values())
            share = -(-room // hops_left)
            taken |= dict.fromkeys(link.edge_id for link in fresh[:share])
            spare |= dict.fromkeys(link.edge_id for link in fresh[share:])
            frontier = list(set(with_namesakes(actor.scope, {link.there for link in fresh[:share]})) - reached)
            reached.update(frontier)
        found = list(taken | spare)
        return Neighbourhood(load_facts(actor, found[: request.limit]), len(found) > request.limit)


def _pool(actor: Actor, request: _AroundAnEntity, *, with_history: bool = False) -> Pool:
    history = Q(occurred_at__lte=request.as_of) if request.as_of else Q()
    in_time = history if with_history else true_at(request.as_of)
    return Pool.of(actor.scope, with_status(Status.ACTIVE) & in_time & unhidden(actor))


def _entities_meant(actor: Actor, name_or_id: str) -> list[UUID]:
    by_id = Entity.objects.filter(actor.scope.owners(), pk=EntityReference(id=name_or_id).id)
    return [entity.pk for entity in named(actor.scope, name_or_id) or map(survivor_of, by_id)]
