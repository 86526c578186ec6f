"""Which memories an actor's request is about. No condition here joins another table: search reuses them as SQL."""

import operator
from collections.abc import Mapping
from datetime import datetime
from functools import reduce
from uuid import UUID

from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.db.models.lookups import Exact

from apps.core.actor import Actor
from apps.core.errors import NotFound
from apps.core.ids import ID_OF_NO_ROW
from apps.core.paging import Row
from apps.core.scope import Scope
from apps.memories.inputs import MemoryFilter
from apps.memories.keys.comparing import as_json, meeting
from apps.memories.keys.hiding import hidden_keys
from apps.memories.models import (
    CURATED_TIERS,
    HAS_METADATA,
    NEEDS_REVIEW,
    REF,
    REVIEWED,
    STAGED,
    KeyScope,
    Memory,
    Status,
)

CURATED = Q(tier__in=CURATED_TIERS)
PINNED = REVIEWED & Q(is_pinned=True)

_SHOWN = ~Q(status=STAGED)
_KEYS_OF = {KeyScope.WORKSPACE: ~Q(key="") & Q(workflow_id=""), KeyScope.WORKFLOW: ~Q(key="") & ~Q(workflow_id="")}
_LOOKUPS = {
    "end_user_id": "end_user",
    "project": "project",
    "tiers": "tier__in",
    "kinds": "kind__in",
    "agent_id": "agent_id",
    "source": "source",
    "thread": "thread",
    "run_id": "run_id",
    "document_id": "document_id",
    "workflow_id": "workflow_id",
    "workflow_prefix": "workflow_id__startswith",
    "contains": "content__icontains",
    "min_confidence": "confidence__gte",
    "occurred_after": "occurred_at__gte",
    "occurred_before": "occurred_at__lt",
}


def visible(actor: Actor) -> QuerySet[Memory]:
    return Memory.objects.filter(actor.scope.filter(Memory) & _SHOWN)


def reachable(actor: Actor) -> QuerySet[Memory]:
    """The memories that the actor may open by id. For a curator, that includes every end user's."""
    return visible(actor.reaching_end_users())


def id_meant(actor: Actor, id_or_ref: UUID | str, field: str = "id") -> UUID:
    """The id that a ref stands for, among the memories that the actor may open. An unknown ref is a missing id."""
    if isinstance(id_or_ref, UUID):
        return id_or_ref
    ids = reachable(actor).filter(Exact(REF, id_or_ref)).values_list("pk", flat=True)
    if len(ids) > 1:
        raise NotFound("Several memories have this ref. Search for the one that you mean, and use its id.", field=field)
    return ids[0] if ids else ID_OF_NO_ROW


def with_status(*statuses: Status) -> Q:
    now = Now()
    conditions = {
        Status.ACTIVE: Q(Q(expires_at=None) | Q(expires_at__gt=now), status=Status.ACTIVE.value),
        Status.EXPIRED: Q(expires_at__lte=now, status=Status.ACTIVE.value),
    }
    return reduce(operator.or_, (conditions.get(status, Q(status=status.value)) for status in statuses))


def true_at(moment: datetime | None) -> Q:
    """A condition on graph facts: that they hold at a moment. None means now."""
    return Q(Q(invalid_at=None) | Q(invalid_at__gt=moment or Now()), occurred_at__lte=moment or Now())


#: What search and context draw on.
IN_USE = with_status(Status.ACTIVE) & (Q(invalid_at=None) | Q(invalid_at__gt=Now()))


def matching(actor: Actor, wanted: MemoryFilter) -> Q:
    """What the actor may see and the filter asks for, of any status unless it names some."""
    return scope_asked_for(actor, wanted).filter(Memory) & asked_for(actor, wanted)


def scope_asked_for(actor: Actor, wanted: MemoryFilter) -> Scope:
    """The scope that a filter reads in: the actor's own, unless a curator asks for end users' memories."""
    return actor.with_end_users(every=wanted.every_end_user, one=wanted.end_user_id).scope


def asked_for(actor: Actor, wanted: MemoryFilter) -> Q:
    """The filter's own part of `matching`, for a caller that applies the scope as SQL."""
    condition = _SHOWN & (actor.in_project() if is_within_project(actor, wanted) else Q())
    for field, lookup in _LOOKUPS.items():
        if (value := getattr(wanted, field)) not in (None, []):
            condition &= Q(**{lookup: value})
    if wanted.ids:
        condition &= Q(pk__in=[id_meant(actor, each, "ids") for each in wanted.ids])
    if wanted.tags:
        # A hidden tag matches nothing, or filtering by it would show which visible rows carry it.
        condition &= Q(tags__overlap=actor.scope.visible_tags(wanted.tags))
    if wanted.all_tags:
        is_hidden = actor.scope.visible_tags(wanted.all_tags) != wanted.all_tags
        condition &= Q(pk__in=[]) if is_hidden else Q(tags__contains=wanted.all_tags)
    if wanted.metadata:
        # As text, since conditions are cached by value, and Python takes true for 1.
        condition &= HAS_METADATA & Q(metadata__contains=as_json(wanted.metadata))
    if wanted.without_kinds:
        condition &= ~Q(kind__in=wanted.without_kinds)
    if wanted.has_key is not None:
        condition &= ~Q(key="") if wanted.has_key else Q(key="")
    if wanted.key_scope:
        condition &= _KEYS_OF[wanted.key_scope]
    if wanted.workflow_id or wanted.workflow_prefix or wanted.value_where:
        condition &= ~Q(key="")  # This also lets Postgres use the partial index on keys.
    for each in wanted.value_where or []:
        condition &= meeting(each)
    if wanted.is_pinned:
        condition &= PINNED
    if wanted.has_secret:
        condition &= Q(has_secret=True)
    if wanted.needs_review:
        condition &= NEEDS_REVIEW
    if wanted.statuses:
        condition &= with_status(*wanted.statuses)
    return condition


def is_within_project(actor: Actor, wanted: MemoryFilter) -> bool:
    """Whether the request keeps to the actor's project. One that names ids or a project of its own does not."""
    return bool(actor.project) and not (wanted.ids or wanted.document_id or wanted.project is not None)


def prefer_end_users_own(actor: Actor, rows: QuerySet[Row], through: str = "") -> QuerySet[Row]:
    """Keep only the end user's rows if there are any, since their thread or run hides the team's with the same name."""
    own = rows.filter(**{f"{through}end_user": actor.end_user})
    return own if actor.end_user and own.exists() else rows


def unhidden(actor: Actor) -> Q:
    """Leave out hidden keys. Where an end user and the team have a key of one name, only one of the two is read."""
    hidden = hidden_keys(actor.scope)
    return ~Q(pk__in=hidden) if hidden else Q()


def active_matching(actor: Actor, wanted: MemoryFilter) -> Q:
    return matching(actor, wanted) & with_status(Status.ACTIVE) & unhidden(actor)


def work_matching(actor: Actor, wanted: MemoryFilter, lookups: Mapping[str, str]) -> Q:
    """Apply a memory filter to rows of waiting work. `lookups` maps a filter's field to the row's lookup.

    A filter with any other field matches none, since what the work will write is not known yet.
    """
    conditions = {name: value for name, value in wanted if value is not None and name != "every_end_user"}
    if conditions.keys() - lookups.keys() or actor.scope.visible_tags(wanted.tags or []) != (wanted.tags or []):
        return Q(pk__in=[])
    if is_within_project(actor, wanted):
        conditions["project"] = actor.project
    return Q(**{lookups[name]: value for name, value in conditions.items()})
