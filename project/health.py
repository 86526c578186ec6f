from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from apps.core.heartbeat import broker_and_worker_are_up
from apps.index.jobs import backlog_age

_WORRYING_BACKLOG_SECONDS = 300


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """200 while requests can be served, which takes only the database. The body tells the rest."""
    try:
        backlog = round(backlog_age().total_seconds(), 1)
    except (DatabaseError, InterfaceError):
        backlog = None
    broker, worker = broker_and_worker_are_up()
    parts = {"database": backlog is not None, "broker": broker, "worker": worker}
    is_well = all(parts.values()) and (backlog or 0) < _WORRYING_BACKLOG_SECONDS
    return JsonResponse(
        {
            "status": "ok" if is_well else "degraded" if parts["database"] else "down",
            **{name: "ok" if is_up else "down" for name, is_up in parts.items()},
            "backlog_age_seconds": backlog,
        },
        status=200 if parts["database"] else 503,
    )
