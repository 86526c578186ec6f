from django.http import HttpResponse

from apps.browser.charts import bars_of, days_up_to
from apps.browser.notices import done
from apps.browser.pages import Request, action, page, show
from apps.browser.paging import paging_in, slice_of
from apps.core.actor import Role
from apps.learning.backlog import read_backlog
from apps.memories.indexing.index_entries import retry_failed
from apps.memories.models import Tier
from apps.memories.stats import census
from apps.memories.stats.figures import Stats
from apps.providers.usage import read_usage

_ROWS_PER_PAGE = 10


@page
def index(request: Request) -> HttpResponse:
    viewer = request.actor.reaching_end_users()
    counted, stats = census.read_census(viewer), Stats(viewer)
    days = days_up_to(counted.taken_at, census.DAYS)
    kinds = bars_of(dict(sorted(counted.by_kind.items(), key=lambda item: -item[1])))
    return show(
        request,
        "stats/index",
        census=counted,
        stats=stats,
        coverage=stats.embedding_coverage,
        busiest_day=max(counted.by_day.values(), default=0),
        by_tier=bars_of({tier: counted.by_tier.get(tier, 0) for tier in Tier.values}),
        by_kind=slice_of(kinds, request.GET, "kinds", _ROWS_PER_PAGE),
        by_day=bars_of({day: counted.by_day.get(day.isoformat(), 0) for day in days}),
        usage=slice_of(read_usage(request.actor), request.GET, "usage", _ROWS_PER_PAGE),
        backlog=read_backlog(request.actor),
        failures=stats.failures(paging_in(request.GET)),
    )


@action
def recount(request: Request) -> HttpResponse:
    # The lists of tags read the team's own census, so that one is always counted.
    counted = census.take_census(request.actor)
    if request.actor.has(Role.CURATOR):
        counted = census.take_census(request.actor.reaching_end_users())
    return done(request, f"Counted {counted.total:,} active memories.", "stats")


@action
def retry(request: Request) -> HttpResponse:
    return done(request, f"Memories queued to be embedded again: {retry_failed(request.actor):,}.", "stats")
