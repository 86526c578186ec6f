"""Which memories an actor's request is about. No condition here joins another table: search reuses them as SQL."""

import operator
from datetime import datetime
from functools import reduce

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from apps.core.actor import Actor
from apps.memories.inputs import MemoryFilter
from apps.memories.models import CURATED_TIERS, NEEDS_REVIEW, STAGED, KeyScope, Memory, Status
from apps.memories.sorts import FAILURE_EXTRACTOR

CURATED = Q(tier__in=CURATED_TIERS)
REVIEWED = CURATED & Q(awaits_review=False)
LESSONS = Q(proposed_by=FAILURE_EXTRACTOR)

_SHOWN = ~Q(status=STAGED)
_KEYS_OF = {KeyScope.WORKSPACE: ~Q(key="") & Q(workflow_id=""), KeyScope.WORKFLOW: ~Q(key="") & ~Q(workflow_id="")}
_LOOKUPS = {
    "ids": "pk__in",
    "tiers": "tier__in",
    "kinds": "kind__in",
    "agent_id": "agent_id",
    "source": "source",
    "thread": "thread",
    "run_id": "run_id",
    "document_id": "document_id",
    "workflow_id": "workflow_id",
    "contains": "content__icontains",
    "min_confidence": "confidence__gte",
    "occurred_after": "occurred_at__gte",
    "occurred_before": "occurred_at__lt",
}


def visible(actor: Actor) -> QuerySet[Memory]:
    return Memory.objects.filter(actor.scope.filter() & _SHOWN)


def with_status(*statuses: Status) -> Q:
    now = Now()
    conditions = {
        Status.ACTIVE: Q(Q(expires_at=None) | Q(expires_at__gt=now), status=Status.ACTIVE.value),
        Status.EXPIRED: Q(expires_at__lte=now, status=Status.ACTIVE.value),
    }
    return reduce(operator.or_, (conditions.get(status, Q(status=status.value)) for status in statuses))


def true_at(moment: datetime | None) -> Q:
    """For the memories that state facts. None means now."""
    return Q(Q(invalid_at=None) | Q(invalid_at__gt=moment or Now()), occurred_at__lte=moment or Now())


#: What search and context draw on.
IN_USE = with_status(Status.ACTIVE) & (Q(invalid_at=None) | Q(invalid_at__gt=Now()))


def matching(actor: Actor, wanted: MemoryFilter) -> Q:
    """What the actor may see and the filter asks for, of any status unless it names some."""
    return actor.scope.filter() & asked_for(actor, wanted)


def asked_for(actor: Actor, wanted: MemoryFilter) -> Q:
    """The filter's own part of `matching`, for a caller that applies the scope as SQL."""
    condition = _SHOWN
    for field, lookup in _LOOKUPS.items():
        if (value := getattr(wanted, field)) not in (None, []):
            condition &= Q(**{lookup: value})
    if wanted.tags:
        # A hidden tag matches nothing, or filtering by it would show which visible rows carry it.
        condition &= Q(tags__overlap=actor.scope.visible_tags(wanted.tags))
    if wanted.without_kinds:
        condition &= ~Q(kind__in=wanted.without_kinds)
    if wanted.has_key is not None:
        condition &= ~Q(key="") if wanted.has_key else Q(key="")
    if wanted.key_scope:
        condition &= _KEYS_OF[wanted.key_scope]
    if wanted.workflow_id:
        condition &= ~Q(key="")  # Implied, but it is what the index is on.
    if wanted.needs_review:
        condition &= NEEDS_REVIEW
    if wanted.statuses:
        condition &= with_status(*wanted.statuses)
    return condition


def active_matching(actor: Actor, wanted: MemoryFilter) -> Q:
    return matching(actor, wanted) & with_status(Status.ACTIVE)
