"""From a name to its entity, and the end of an entity that no fact is about."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet, Value
from django.utils import timezone

from apps.core.database import lock
from apps.core.end_users import NOBODY
from apps.core.scope import Scope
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
    def of(cls, name: str, type: str | None) -> "Mention":
        return cls(name, name_key(name), "" if type in (None, EntityType.OTHER) else str(type))

    @classmethod
    def exactly(cls, sort: str, name: str) -> "Mention":
        return cls(name, exact_key(sort, name))


def lock_graph(team_id: int, *, shared: bool) -> None:
    """Writers of facts share this lock, and a merge or a renaming takes it alone."""
    lock("graph", team_id, shared=shared)


def with_keys(scope: Scope, *keys: str) -> QuerySet[Entity]:
    """Each end user has entities of their own, beside the team's."""
    return Entity.objects.filter(scope.owners(), keys__overlap=list(keys))


def with_namesakes(scope: Scope, ids: Collection[UUID]) -> list[UUID]:
    """Add each entity's namesake. A traversal treats an end user's entity and the team's of the same name as one."""
    if not scope.end_user or not ids:
        return list(ids)
    entities = list(Entity.objects.filter(pk__in=ids))
    owners = {key: entity.end_user for entity in entities for key in entity.keys}
    namesakes = [
        each
        for each in with_keys(scope, *owners)
        if any(owners.get(key, each.end_user) != each.end_user for key in each.keys)
    ]
    return list(dict.fromkeys([*ids, *(survivor_of(namesake).pk for namesake in namesakes)]))


def named(scope: Scope, name: str) -> list[Entity]:
    """Every entity that a name may mean, after merges."""
    keys = [name_key(name), *(exact_key(sort, name) for sort in ("key", "workflow", WORKSPACE))]
    return list(dict.fromkeys(map(survivor_of, with_keys(scope, *keys))))


def survivor_of(entity: Entity) -> Entity:
    while entity.merged_into:
        entity = entity.merged_into
    return entity


def with_absorbed(entity: Entity) -> list[Entity]:
    return [entity, *(each for absorbed in entity.absorbed.all() for each in with_absorbed(absorbed))]


def link(scope: Scope, source: Mention, target: Mention, *, to_tidy: bool = False) -> Edge:
    """An unsaved edge between the entities meant, which are made if they are new, and stay locked."""
    lock_graph(scope.team_id, shared=True)
    for key in sorted({source.key, target.key}):
        lock("entity", scope.team_id, scope.end_user, key)  # A row's lock would not cover a name's first use.
    # The source may go by other names than the one that is locked above.
    namesakes = with_keys(scope, source.key, target.key).filter(**scope.own)
    lock_entities({pk for each in namesakes for pk in (each.pk, survivor_of(each).pk)})
    named_source, named_target = (_resolve(scope, mention, to_tidy) for mention in (source, target))
    return Edge(
        source=survivor_of(named_source),
        target=survivor_of(named_target),
        named_source=named_source,
        named_target=named_target,
        source_name=source.name,
        target_name=target.name,
        source_type=source.stated_type,
        target_type=target.stated_type,
    )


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


def _resolve(scope: Scope, mention: Mention, to_tidy: bool) -> Entity:
    own = with_keys(scope, mention.key).filter(**scope.own)
    namesakes = list(own.order_by("stated_type", "pk").select_for_update(no_key=True))
    same_type = [each for each in namesakes if each.stated_type == mention.stated_type]
    fitting = same_type or [each for each in namesakes if _may_be(each, mention.stated_type)]
    if fitting:
        entity = fitting[0]
    else:
        entity = Entity(**scope.own, name=mention.name, keys=[], due_at=timezone.now() if to_tidy else None)
    before = (len(entity.aliases), len(entity.keys), entity.stated_type)
    add_name(entity, mention.name, mention.key)
    if mention.stated_type:
        entity.type = entity.stated_type = mention.stated_type
    if before != (len(entity.aliases), len(entity.keys), entity.stated_type):
        entity.save()
    if not (fitting or is_exact_key(mention.key) or scope.end_user):
        _suggest_merge(entity)
    return entity


def _suggest_merge(new: Entity) -> None:
    """Suggest merging a new entity into one that is spelled alike. A curator decides, since Peña need not be Pena."""
    alike = Entity.objects.alias(spelling=Spelling("keys__0")).filter(spelling=Spelling(Value(new.keys[0])))
    for other in alike.filter(team_id=new.team_id, end_user=NOBODY).exclude(keys__0=new.keys[0]).order_by("pk"):
        if _may_be(other, new.stated_type) and not differ_in_substance(new.keys[0], other.keys[0]):
            pair = {"absorbed": new, "survivor": survivor_of(other)}
            Merge.objects.create(team_id=new.team_id, **pair, status=MergeStatus.SUGGESTED, made_by="system:spelling")
            return


def _may_be(entity: Entity, stated_type: str) -> bool:
    return not stated_type or {entity.stated_type, survivor_of(entity).stated_type} <= {"", stated_type}
