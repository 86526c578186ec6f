"""Removing what has expired, gone unused or outlived its retention."""

import operator
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from functools import reduce
from typing import Annotated, Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from pydantic import Field

from apps.context.models import Receipt
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write, try_lock
from apps.core.inputs import Fraction, Input, count
from apps.core.work import logging_errors
from apps.learning.models import Learning
from apps.memories.filters import CURATED, reachable, with_status
from apps.memories.memory_types import CHUNKS
from apps.memories.models import Memory, Status, Tier
from apps.memories.writing.erasing import Override, erase_all
from apps.runs.models import Run
from apps.teams import audit
from apps.teams.models import AuditEntry, IdempotentRequest, Invitation, Team
from apps.upkeep.models import UpkeepSettings

IDEMPOTENCY_RETENTION = timedelta(days=7)
_ROWS_PER_TRANSACTION = 1000
_MOST_DAYS = 36_500

Days = Annotated[int, count(_MOST_DAYS)]


class SettingsChange(Input):
    """Fields left out stay as they are."""

    evicts: bool | None = None
    evict_after_days: Days | None = None
    evict_below_confidence: Fraction | None = None
    run_retention_days: Days | None = None
    expired_curated_days: Annotated[int, Field(ge=0, le=_MOST_DAYS)] | None = None
    #: Giving None keeps the log for ever.
    audit_retention_days: Days | None = None

    @property
    def given(self) -> dict[str, Any]:
        audit_retention = self.model_dump(include={"audit_retention_days"}, exclude_unset=True)
        return self.model_dump(exclude_none=True) | audit_retention


@dataclass(frozen=True)
class UpkeepReport:
    expired: int
    evicted: int
    runs: int
    receipts: int
    audit_entries: int


def read_settings(actor: Actor) -> UpkeepSettings:
    actor.require_whole_team(Role.ADMIN, "manage upkeep")
    return UpkeepSettings.objects.filter(team_id=actor.team_id).first() or UpkeepSettings(team_id=actor.team_id)


@atomic_write
def change_settings(actor: Actor, change: SettingsChange) -> UpkeepSettings:
    settings, fields = read_settings(actor), change.given
    was = {name: getattr(settings, name) for name in fields}
    audit.record(actor, "upkeep.configured", [actor.team_id], **fields, was=was)
    return UpkeepSettings.objects.update_or_create(team_id=actor.team_id, defaults=fields)[0]


def preview_upkeep(actor: Actor, change: SettingsChange) -> UpkeepReport:
    """A dry run, with settings that are not saved."""
    return UpkeepReport(*(rows.count() for rows in _to_remove(actor, settings_after(actor, change))))


def newly_removed(actor: Actor, change: SettingsChange) -> dict[str, int]:
    """How many rows of each sort a change would remove, beyond those that are due anyway."""
    before, after = _to_remove(actor, read_settings(actor)), _to_remove(actor, settings_after(actor, change))
    counts: Counter[str] = Counter()
    for due, doomed in zip(before, after, strict=True):
        counts[str(doomed.model._meta.verbose_name_plural)] += doomed.exclude(pk__in=due).count()
    return counts


def memories_to_remove(actor: Actor, change: SettingsChange) -> QuerySet[Memory]:
    settings = settings_after(actor, change)
    return _expired(actor, settings) | _evictable(actor, settings)


def settings_after(actor: Actor, change: SettingsChange) -> UpkeepSettings:
    """The settings as a change would leave them, without saving."""
    settings = read_settings(actor)
    vars(settings).update(change.given)
    return settings


def run_upkeep(actor: Actor) -> UpkeepReport:
    settings = read_settings(actor)
    retained_from = timezone.now() - timedelta(days=settings.run_retention_days)
    _remove(actor, Learning.objects.filter(team_id=actor.team_id, created_at__lt=retained_from, due_at=None))
    expired, evictable, *records = _to_remove(actor, settings)
    erased = [_remove(actor, expired, Override.EXPIRY), _remove(actor, evictable, Override.EVICTION)]
    return UpkeepReport(*erased, *(_remove(actor, rows) for rows in records))


def tidy_every_team() -> None:
    with try_lock("upkeep") as ours:
        if ours:
            for team_id in _teams_to_tidy():
                with logging_errors():
                    run_upkeep(Actor.system(team_id, "upkeep"))
            IdempotentRequest.objects.filter(created_at__lt=timezone.now() - IDEMPOTENCY_RETENTION).delete()
            Invitation.objects.filter(expires_at__lt=timezone.now()).delete()


def _teams_to_tidy() -> list[int]:
    """Most teams have nothing to remove, and thousands of them would keep a worker busy finding that out."""
    retained_from = timezone.now() - timedelta(days=UpkeepSettings().run_retention_days)
    reasons: list[QuerySet[Any]] = [
        UpkeepSettings.objects.all(),
        Memory.objects.filter(expires_at__lte=timezone.now()),
        *(model.objects.filter(created_at__lt=retained_from) for model in (Run, Receipt, Learning)),
    ]
    has_any = reduce(operator.or_, (Q(Exists(rows.filter(team=OuterRef("pk")))) for rows in reasons))
    return list(Team.objects.filter(has_any).values_list("pk", flat=True))


def _to_remove(actor: Actor, settings: UpkeepSettings) -> list[QuerySet[Any]]:
    retained_from = timezone.now() - timedelta(days=settings.run_retention_days)
    return [
        _expired(actor, settings),
        _evictable(actor, settings),
        Run.objects.filter(team_id=actor.team_id, created_at__lt=retained_from, due_at=None),
        Receipt.objects.filter(team_id=actor.team_id, created_at__lt=retained_from),
        _old_audit_entries(actor, settings),
    ]


def _expired(actor: Actor, settings: UpkeepSettings) -> QuerySet[Memory]:
    kept_from = timezone.now() - timedelta(days=settings.expired_curated_days)
    return reachable(actor).filter(with_status(Status.EXPIRED), ~CURATED | Q(expires_at__lte=kept_from))


def _old_audit_entries(actor: Actor, settings: UpkeepSettings) -> QuerySet[AuditEntry]:
    if settings.audit_retention_days is None:
        return AuditEntry.objects.none()
    kept_from = timezone.now() - timedelta(days=settings.audit_retention_days)
    return AuditEntry.objects.filter(team_id=actor.team_id, created_at__lt=kept_from)


def _evictable(actor: Actor, settings: UpkeepSettings) -> QuerySet[Memory]:
    if not settings.evicts:
        return Memory.objects.none()
    idle_from = timezone.now() - timedelta(days=settings.evict_after_days)
    is_idle = Q(Q(last_accessed_at=None) | Q(last_accessed_at__lt=idle_from), updated_at__lt=idle_from)
    proposals = reachable(actor).filter(with_status(Status.ACTIVE), tier=Tier.PROPOSED).exclude(CHUNKS)
    return proposals.filter(is_idle, confidence__lt=settings.evict_below_confidence)


def _remove(actor: Actor, rows: QuerySet[Any], reason: Override | None = None) -> int:
    removed = 0
    while ids := list(rows.values_list("pk", flat=True)[:_ROWS_PER_TRANSACTION]):
        batch = rows.filter(pk__in=ids)  # The conditions hold again under the lock, in case one was just promoted.
        removed += atomic_write(erase_all)(actor, batch, reason) if rows.model is Memory else batch.delete()[0]
    return removed
