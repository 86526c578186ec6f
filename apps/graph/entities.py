"""From a name to its entity, and the end of an entity that no fact is about."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet, Value
from django.utils import timezone

from apps.core.database import lock
from apps.graph.models import Edge, Entity, EntityType, Merge, MergeStatus, Spelling
from apps.graph.names import differ_in_substance, exact_key, is_exact_key, name_key

WORKSPACE = "workspace"
_MOST_ALIASES = 50


@dataclass(frozen=True)
class Mention:
    """An entity as a writer names it."""

    name: str
    key: str
    stated_type: str = ""

    @classmethod
    def of(cls, name: str, type: EntityType | None) -> "Mention":
        return cls(name, name_key(name), "" if type in (None, EntityType.OTHER) else str(type))

    @classmethod
    def exactly(cls, sort: str, name: str) -> "Mention":
        return cls(name, exact_key(sort, name))


def lock_graph(team_id: int, *, shared: bool) -> None:
    """Writers of facts share this lock, and a merge or a renaming takes it alone."""
    lock("graph", team_id, shared=shared)


def with_keys(team_id: int, *keys: str) -> QuerySet[Entity]:
    return Entity.objects.filter(team_id=team_id, keys__overlap=list(keys))


def named(team_id: int, name: str) -> list[Entity]:
    """Every entity that a name may mean, after merges."""
    keys = [name_key(name), *(exact_key(sort, name) for sort in ("key", "workflow", WORKSPACE))]
    return list(dict.fromkeys(map(survivor_of, with_keys(team_id, *keys))))


def survivor_of(entity: Entity) -> Entity:
    while entity.merged_into:
        entity = entity.merged_into
    return entity


def with_absorbed(entity: Entity) -> list[Entity]:
    return [entity, *(each for absorbed in entity.absorbed.all() for each in with_absorbed(absorbed))]


def link(team_id: int, source: Mention, target: Mention, *, to_tidy: bool = False) -> Edge:
    """An unsaved edge between the entities meant, which are made if they are new, and stay locked."""
    lock_graph(team_id, shared=True)
    for key in sorted({source.key, target.key}):
        lock("entity", team_id, key)  # A row's lock would not cover a name's first use.
    named_source, named_target = (_resolve(team_id, mention, to_tidy) for mention in (source, target))
    edge = Edge(
        source=survivor_of(named_source),
        target=survivor_of(named_target),
        named_source=named_source,
        named_target=named_target,
        source_name=source.name,
        target_name=target.name,
        source_type=source.stated_type,
        target_type=target.stated_type,
    )
    lock_entities([edge.source_id])  # It may go by other names than the one that is locked.
    return edge


def lock_entities(ids: Collection[UUID]) -> None:
    list(Entity.objects.filter(pk__in=ids).order_by("pk").select_for_update(no_key=True).values_list("pk"))


def add_name(entity: Entity, name: str, key: str) -> None:
    if name != entity.name and name not in entity.aliases and len(entity.aliases) < _MOST_ALIASES:
        entity.aliases.append(name)
    if key not in entity.keys:
        entity.keys.append(key)


def drop_orphans(ids: Collection[UUID | None]) -> None:
    while ids := [pk for pk in ids if pk]:
        lock_entities(ids)
        orphans = Entity.objects.filter(
            ~Exists(Edge.objects.filter(named_source=OuterRef("pk"))),
            ~Exists(Edge.objects.filter(named_target=OuterRef("pk"))),
            ~Exists(Entity.objects.filter(merged_into=OuterRef("pk"))),
            pk__in=ids,
        )
        ids = list(orphans.values_list("merged_into", flat=True))
        orphans.delete()


def _resolve(team_id: int, mention: Mention, to_tidy: bool) -> Entity:
    namesakes = list(with_keys(team_id, mention.key).order_by("stated_type", "pk").select_for_update(no_key=True))
    fitting = [each for each in namesakes if each.stated_type == mention.stated_type] or [
        each for each in namesakes if _may_be(each, mention.stated_type)
    ]
    entity = fitting[0] if fitting else None
    if entity is None:
        entity = Entity(team_id=team_id, name=mention.name, keys=[], due_at=timezone.now() if to_tidy else None)
    before = (len(entity.aliases), len(entity.keys), entity.stated_type)
    add_name(entity, mention.name, mention.key)
    if mention.stated_type:
        entity.type = entity.stated_type = mention.stated_type
    if before != (len(entity.aliases), len(entity.keys), entity.stated_type):
        entity.save()
    if not fitting and not is_exact_key(mention.key):
        _suggest_merge(entity)
    return entity


def _suggest_merge(new: Entity) -> None:
    """Only suggested, since Peña need not be Pena."""
    alike = Entity.objects.alias(spelling=Spelling("keys__0")).filter(spelling=Spelling(Value(new.keys[0])))
    for other in alike.filter(team_id=new.team_id).exclude(keys__0=new.keys[0]).order_by("pk"):
        if _may_be(other, new.stated_type) and not differ_in_substance(new.keys[0], other.keys[0]):
            pair = {"absorbed": new, "survivor": survivor_of(other)}
            Merge.objects.create(team_id=new.team_id, **pair, status=MergeStatus.SUGGESTED, made_by="system:spelling")
            return


def _may_be(entity: Entity, stated_type: str) -> bool:
    return not stated_type or {entity.stated_type, survivor_of(entity).stated_type} <= {"", stated_type}
