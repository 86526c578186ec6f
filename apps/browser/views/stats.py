from dataclasses import dataclass
from datetime import date, timedelta

from django.http import HttpResponse

from apps.browser.pages import Request, action, done, page, show
from apps.memories.indexing.index_entries import retry_failed
from apps.memories.models import Census, Tier
from apps.memories.stats import census
from apps.memories.stats.figures import Stats
from apps.providers.usage import read_usage

_KINDS_CHARTED = 8
_DAYS_OF_USAGE = 10


@dataclass(frozen=True)
class Bar:
    label: str | date
    count: int
    #: As a percentage of the longest.
    size: float


@page
def index(request: Request) -> HttpResponse:
    counted, stats = census.read_census(request.actor), Stats(request.actor)
    commonest_kinds = sorted(counted.by_kind.items(), key=lambda item: -item[1])[:_KINDS_CHARTED]
    return show(
        request,
        "stats/index",
        census=counted,
        stats=stats,
        coverage=stats.embedding_coverage,
        busiest_day=max(counted.by_day.values(), default=0),
        by_tier=_bars({tier: counted.by_tier.get(tier, 0) for tier in Tier.values}),
        by_kind=_bars(dict(commonest_kinds)),
        by_day=_bars(_every_day(counted)),
        usage=read_usage(request.actor)[:_DAYS_OF_USAGE],
    )


@action
def recount(request: Request) -> HttpResponse:
    census.take_census(request.actor)
    return done(request, "Counted.", "stats")


@action
def retry(request: Request) -> HttpResponse:
    return done(request, f"Queued {retry_failed(request.actor):,} again.", "stats")


def _every_day(counted: Census) -> dict[str | date, int]:
    days = [counted.taken_at.date() - timedelta(days=back) for back in reversed(range(census.DAYS))]
    return {day: counted.by_day.get(day.isoformat(), 0) for day in days}


def _bars(counts: dict[str | date, int]) -> list[Bar]:
    most = max(counts.values(), default=0) or 1
    return [Bar(label, count, round(100 * count / most, 1)) for label, count in counts.items()]
