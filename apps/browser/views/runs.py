"""Runs, and the revert of a run's, an agent's or a token's writes."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse

from apps.browser.fields import PAGE_SIZE, given, paging_in
from apps.browser.pages import Request, action, describe, done, go, page, show
from apps.context.receipts import ReceiptFilter, list_receipts
from apps.core.errors import LimitExceeded
from apps.memories.history import reverting
from apps.runs import reporting
from apps.runs.inputs import ChosenRun, RunReference

_WRITES = ("run_id", "agent_id", "token_id", "since", "until")


@page
def index(request: Request) -> HttpResponse:
    wanted = reporting.RunFilter(**given(request.GET, "agent_id"))
    return show(request, "runs/index", page=reporting.list_runs(request.actor, wanted, paging_in(request.GET)))


@page
def detail(request: Request) -> HttpResponse:
    """A run that is not reported yet has been told things, and written some, all the same."""
    actor, reference = request.actor, RunReference(**given(request.GET, "run_id"))
    return show(
        request,
        "runs/detail",
        run_id=reference.run_id,
        run=reporting.find_run(actor, reference),
        told=list_receipts(actor, ReceiptFilter(run_id=reference.run_id), paging_in(request.GET, "told")),
        wrote=reporting.list_writes(actor, reference, paging_in(request.GET, "wrote")),
    )


@action
def retry(request: Request) -> HttpResponse:
    reporting.retry_run(request.actor, ChosenRun(**given(request.POST, "run_id")))
    return done(request, "Trying again.", "runs")


@action
def delete(request: Request) -> HttpResponse:
    reporting.delete_run(request.actor, ChosenRun(**given(request.POST, "run_id")))
    messages.success(request, "Deleted the run. What it wrote stays.")
    return go("runs")


@page
def preview(request: Request) -> HttpResponse:
    return show(request, "runs/revert", **revert_preview(request, given(request.GET, *_WRITES)))


def revert_preview(request: Request, fields: dict[str, Any]) -> dict[str, Any]:
    writes = reverting.Writes(**fields)
    try:
        items = reverting.preview_revert(request.actor, writes).items
    except LimitExceeded as excess:  # The page keeps its form, in which to choose a shorter time.
        return {"writes": writes, "excess": describe(excess)}
    return {"writes": writes, "items": items[: 4 * PAGE_SIZE], "total": len(items), "reverted": _count_reverted(items)}


@action
def revert(request: Request) -> HttpResponse:
    items = reverting.revert_writes(request.actor, reverting.Writes(**given(request.POST, *_WRITES))).items
    return done(request, f"Reverted {_count_reverted(items):,} of {len(items):,}.", "runs")


def _count_reverted(items: list[reverting.Undo]) -> int:
    return sum(item.remedy != reverting.Remedy.LEAVE for item in items)
