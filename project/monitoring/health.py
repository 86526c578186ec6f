from dataclasses import dataclass

from django.db import DatabaseError, InterfaceError
from django.db.models import Min
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from apps.core import disk
from apps.core.heartbeat import broker_and_worker_are_up
from apps.core.work import Work, due
from apps.documents.models import Upload
from apps.index.jobs import backlog_age
from apps.runs.models import Run

WORRYING_BACKLOG_SECONDS = 300


@dataclass(frozen=True)
class Health:
    parts: dict[str, bool]
    #: How long each queue's oldest work has waited, in seconds. Empty while the database is down.
    backlogs: dict[str, float]

    @property
    def longest_wait(self) -> float | None:
        return max(self.backlogs.values(), default=None)


def read_health() -> Health:
    try:
        backlogs = {"embedding": backlog_age().total_seconds(), "uploads": _wait_of(Upload), "runs": _wait_of(Run)}
    except (DatabaseError, InterfaceError):
        backlogs = {}
    broker, worker = broker_and_worker_are_up()
    parts = {"database": bool(backlogs), "broker": broker, "worker": worker, "disk": not disk.is_nearly_full()}
    return Health(parts, {queue: round(age, 1) for queue, age in backlogs.items()})


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """200 while requests can be served, which takes only the database. The body tells the rest."""
    health = read_health()
    is_well = all(health.parts.values()) and (health.longest_wait or 0) < WORRYING_BACKLOG_SECONDS
    return JsonResponse(
        {
            "status": "ok" if is_well else "degraded" if health.parts["database"] else "down",
            **{name: "ok" if is_up else "down" for name, is_up in health.parts.items()},
            "disk": "ok" if health.parts["disk"] else "full",
            "backlog_age_seconds": health.longest_wait,
        },
        status=200 if health.parts["database"] else 503,
    )


def _wait_of(model: type[Work]) -> float:
    oldest = due(model._default_manager.all()).aggregate(oldest=Min("due_at"))["oldest"]
    return (timezone.now() - oldest).total_seconds() if oldest else 0.0
