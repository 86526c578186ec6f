"""Renaming, retyping, merging and unmerging entities. Tag scopes share them, so limited tokens may not."""

from typing import Annotated

from django.db import IntegrityError
from django.db.models import Q

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Conflict, Invalid, NotFound
from apps.core.inputs import Id, Input, lenient
from apps.core.paging import Page, Paging, paginate
from apps.core.scope import Scope
from apps.graph import timelines
from apps.graph.entities import add_name, drop_orphans, lock_graph, survivor_of, with_absorbed, with_keys
from apps.graph.models import Edge, Entity, EntityType, Merge, MergeStatus
from apps.graph.names import AnyEntityType, EntityName, name_key
from apps.graph.reading import EntityReference
from apps.memories.models import Memory
from apps.teams import audit
from apps.teams.credentials import refuse_secret_names


class EntityEdit(EntityReference):
    name: EntityName | None = None
    type: AnyEntityType | None = None


class EntityMerge(EntityReference):
    into: Id


class MergeReference(Input):
    id: Id


class MergeFilter(Input):
    status: Annotated[MergeStatus, lenient(str.lower)] | None = None


def list_merges(actor: Actor, wanted: MergeFilter, paging: Paging) -> Page[Merge]:
    actor.require_every_tag(Role.READER, "list merges")
    merges = Merge.objects.filter(team_id=actor.team_id, **wanted.model_dump(exclude_none=True))
    return paginate(merges.select_related("absorbed", "survivor"), paging, "-created_at")


def merged_into(actor: Actor, reference: EntityReference) -> list[Entity]:
    """The entities that could be unmerged from one."""
    actor.require_every_tag(Role.READER, "list merges")
    return list(Entity.objects.filter(team_id=actor.team_id, merged_into=reference.id).order_by("name"))


@atomic_write
def edit_entity(actor: Actor, edit: EntityEdit) -> Entity:
    """Rename or retype an entity. Its old name still finds it."""
    entity = survivor_of(_lock(actor, edit.id))
    if edit.type:
        entity.type = edit.type
        entity.stated_type = "" if edit.type == EntityType.OTHER else edit.type
    if edit.name and edit.name != entity.name:
        refuse_secret_names(actor.team_id, name=edit.name)
        if namesakes_of(entity, edit.name):
            raise Conflict("Another entity has this name. Merge the two instead.", field="name")
        rename(entity, edit.name)
    entity.is_suspect, entity.due_at, entity.error = False, None, ""
    try:
        entity.save()
    except IntegrityError:
        raise Conflict("Another entity has this name and type. Merge the two instead.", field="type") from None
    audit.record(actor, "entity.edited", [entity.pk])
    return entity


@atomic_write
def merge_entities(actor: Actor, merge: EntityMerge) -> Merge:
    absorbed = survivor_of(_lock(actor, merge.id))
    survivor = survivor_of(_lock(actor, merge.into, "into"))
    if absorbed == survivor:
        raise Invalid("These are one entity already.", field="into")
    absorbed.merged_into = survivor
    absorbed.save()
    _repoint(absorbed)
    pair = Q(absorbed=absorbed, survivor=survivor) | Q(absorbed=survivor, survivor=absorbed)
    Merge.objects.filter(pair, status=MergeStatus.SUGGESTED).delete()
    audit.record(actor, "entity.merged", [absorbed.pk, survivor.pk])
    return record_merge(actor, absorbed, survivor, MergeStatus.MERGED)


@atomic_write
def ended_by_merging(actor: Actor, merge: EntityMerge) -> list[Memory]:
    """The facts that `merge_entities` would cut short, as they stand now."""
    both = [survivor_of(_lock(actor, merge.id)), survivor_of(_lock(actor, merge.into, "into"))]
    edges = Edge.objects.filter(source__in=both)
    return timelines.ended_by_trying(actor, edges, lambda: merge_entities(actor, merge))


@atomic_write
def unmerge_entity(actor: Actor, reference: EntityReference) -> Entity:
    """Undo an entity's merge. It takes back the facts written under its names, even since the merge."""
    entity = _lock(actor, reference.id)
    if entity.merged_into is None:
        raise Invalid("This entity is not merged into another.", field="id")
    former = survivor_of(entity)
    entity.merged_into, entity.due_at = None, None
    entity.save()
    _repoint(entity)
    _settle_timelines_of(former)
    Merge.objects.filter(absorbed=entity, status=MergeStatus.MERGED).update(status=MergeStatus.UNDONE)
    audit.record(actor, "entity.unmerged", [entity.pk, former.pk])
    drop_orphans([former.pk])
    return entity


@atomic_write
def dismiss_merge(actor: Actor, reference: MergeReference) -> Merge:
    actor.require_every_tag(Role.CURATOR, "curate entities")
    suggestions = Merge.objects.filter(team_id=actor.team_id, pk=reference.id)
    if not suggestions.filter(status=MergeStatus.SUGGESTED).update(status=MergeStatus.DISMISSED):
        raise NotFound("No suggested merge has this id.", field="id")
    audit.record(actor, "merge.dismissed", [reference.id])
    return suggestions.get()


def record_merge(actor: Actor, absorbed: Entity, survivor: Entity, status: MergeStatus) -> Merge:
    return Merge.objects.create(
        team_id=actor.team_id, absorbed=absorbed, survivor=survivor, status=status, made_by=actor.name
    )


def namesakes_of(entity: Entity, name: str) -> list[Entity]:
    """The other entities that go by a name, and whose stated type does not set them apart."""
    others = dict.fromkeys(map(survivor_of, with_keys(Scope(entity.team_id), name_key(name))))
    return [each for each in others if each != entity and len({each.stated_type, entity.stated_type} - {""}) < 2]


def rename(entity: Entity, name: str) -> None:
    former, entity.name = entity.name, name
    entity.aliases = [alias for alias in entity.aliases if alias != name]
    add_name(entity, former, name_key(name))


def _lock(actor: Actor, pk: Id, field: str = "id") -> Entity:
    actor.require_every_tag(Role.CURATOR, "curate entities")
    lock_graph(actor.team_id, shared=False)
    if entity := Entity.objects.filter(actor.scope.owners(), pk=pk).first():
        return entity
    raise NotFound("No entity has this id.", field=field)


def _repoint(entity: Entity) -> None:
    group, survivor = with_absorbed(entity), survivor_of(entity)
    Edge.objects.filter(named_source__in=group).update(source=survivor)
    Edge.objects.filter(named_target__in=group).update(target=survivor)
    _settle_timelines_of(survivor)


def _settle_timelines_of(entity: Entity) -> None:
    has_or_gives_an_end = Q(is_exclusive=True) | Q(memory__invalid_at__isnull=False)
    timelines.settle(Edge.objects.filter(has_or_gives_an_end, source=entity))
