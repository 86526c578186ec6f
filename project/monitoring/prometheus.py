"""/metrics"""

import secrets
from collections.abc import Iterator
from itertools import accumulate

from django.conf import settings
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.utils import floatToGoString

from apps.core.actor import Role
from apps.core.errors import Unauthenticated
from apps.core.masking import mask_error
from apps.core.metrics import BUCKETS, Series, read_counts
from apps.memories.filters import with_status
from apps.memories.models import FLAGGED, NEEDS_REVIEW, Memory, Status
from apps.rest_api.api import refuse
from apps.teams.tokens import authenticate
from project.monitoring.health import read_health

_COUNTERS = {
    "requests": ("Requests answered.", ["route", "status"]),
    "errors": ("Errors given to callers, whatever the HTTP status.", ["code"]),
    "provider_failures": ("Failed calls to a model.", ["provider"]),
}
_AT_FIRST = {
    ("errors", "INTERNAL"): 0,
    ("provider_failures", "embedder"): 0,
    ("provider_failures", "language_model"): 0,
}


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    try:
        _authorise(request.headers.get("Authorization", ""))
    except Exception as error:
        return refuse(mask_error(error))
    return HttpResponse(generate_latest(_Collector()), content_type=CONTENT_TYPE_LATEST)


def _authorise(header: str) -> None:
    if not settings.TEAMLORE_METRICS_TOKEN:
        authenticate(header).require_whole_team(Role.ADMIN, "read the server's metrics")
    elif not secrets.compare_digest(header.encode(), f"Bearer {settings.TEAMLORE_METRICS_TOKEN}".encode()):
        raise Unauthenticated("Send TEAMLORE_METRICS_TOKEN as the bearer token.")


class _Collector:
    def collect(self) -> Iterator[Metric]:
        counts = _AT_FIRST | read_counts()
        for name, (description, labels) in _COUNTERS.items():
            counter = CounterMetricFamily(f"teamlore_{name}", description, labels=labels)
            for (sort, *values), count in sorted(counts.items()):
                if sort == name:
                    counter.add_metric(values, count)
            yield counter
        yield _latency(counts)

        health = read_health()
        up = GaugeMetricFamily("teamlore_up", "Whether a part answers.", labels=["part"])
        for part, is_up in health.parts.items():
            up.add_metric([part], is_up)
        backlog = GaugeMetricFamily("teamlore_backlog_age_seconds", "The wait of the oldest work.", labels=["queue"])
        for queue, age in health.backlogs.items():
            backlog.add_metric([queue], age)
        yield from (up, backlog)
        if health.parts["database"]:
            yield from _review_queue()


def _review_queue() -> Iterator[Metric]:
    """All teams are counted together, since one team's admin may read this and must not learn of the others."""
    queue = Memory.objects.filter(NEEDS_REVIEW, with_status(Status.ACTIVE))
    figures = queue.aggregate(count=Count("pk"), oldest=Min("created_at", filter=~FLAGGED))
    age = (timezone.now() - figures["oldest"]).total_seconds() if figures["oldest"] else 0
    yield GaugeMetricFamily("teamlore_review_queue", "Memories that wait for a curator.", figures["count"])
    yield GaugeMetricFamily("teamlore_oldest_proposal_age_seconds", "The wait of the oldest proposal.", age)


def _latency(counts: dict[Series, int]) -> Metric:
    histogram = HistogramMetricFamily("teamlore_request_duration_seconds", "Time to answer.", labels=["route"])
    for route in sorted({series[1] for series in counts if series[0] == "bucket"}):
        totals = accumulate(counts.get(("bucket", route, str(bound)), 0) for bound in BUCKETS)
        buckets = list(zip(map(floatToGoString, BUCKETS), totals, strict=True))
        histogram.add_metric([route], buckets, counts.get(("microseconds", route), 0) / 1e6)
    return histogram
