"""Runs, and the revert of a run's, an agent's or a token's writes."""

from typing import Any

from django.http import HttpResponse
from django.template.defaultfilters import pluralize

from apps.browser.addresses import go
from apps.browser.differences import Difference, differences
from apps.browser.fields import given
from apps.browser.notices import done, named, say, undo_by_restoring
from apps.browser.pages import Request, action, page, show
from apps.browser.paging import paging_in, slice_of
from apps.browser.refusals import describe
from apps.browser.views.end_users import reader_in
from apps.context.receipts import ReceiptFilter, list_receipts
from apps.core import limits
from apps.core.actor import Role
from apps.core.errors import LimitExceeded
from apps.end_users.holdings import end_users_with_run
from apps.memories.history import reverting
from apps.memories.history.planning import Remedy, Undo
from apps.memories.history.restoring import Restoration
from apps.memories.history.writes import Writes
from apps.memories.models import Revision
from apps.runs import reporting
from apps.runs.inputs import ChosenRun, RunReference

_WRITES = ("run_id", "agent_id", "token_id", "end_user_id", "since", "until")
_END_USERS_NAMED = 50


@page
def index(request: Request) -> HttpResponse:
    wanted = reporting.RunFilter(**given(request.GET, "agent_id"))
    runs = reporting.list_runs(request.actor.reaching_end_users(), wanted, paging_in(request.GET))
    return show(request, "runs/index", page=runs)


@page
def detail(request: Request) -> HttpResponse:
    """A run that is not reported yet also has a page, since it may have receipts and writes already."""
    actor, reference = reader_in(request), RunReference(**given(request.GET, "run_id"))
    run = reporting.find_run(actor, reference)
    told = list_receipts(actor, ReceiptFilter(run_id=reference.run_id), paging_in(request.GET, "told"))
    wrote = reporting.list_writes(actor, reference, paging_in(request.GET, "wrote"))
    end_users = end_users_with_run(actor, reference, _END_USERS_NAMED) if actor.has(Role.CURATOR) else []
    if len(end_users) == 1 and not (run or told.rows or wrote.rows):
        return go("run", run_id=reference.run_id, end_user=end_users[0])
    return show(
        request,
        "runs/detail",
        run_id=reference.run_id,
        run=run,
        may_retry=run and reporting.may_be_retried(run),
        reverts=reporting.list_reverts(actor, reference),
        told=told,
        wrote=wrote,
        end_users=end_users,
    )


@action
def retry(request: Request) -> HttpResponse:
    run = reporting.retry_run(request.actor, ChosenRun(**given(request.POST, "run_id", "id", "end_user_id")))
    return done(request, f"Processing run {run.run_id} again.", "runs")


@action
def delete(request: Request) -> HttpResponse:
    chosen = ChosenRun(**given(request.POST, "run_id", "id", "end_user_id"))
    reporting.delete_run(request.actor, chosen)
    say(request, f"Deleted the record of run {chosen.run_id}. What it wrote stays.")
    return go("runs")


@page
def preview(request: Request) -> HttpResponse:
    return show(request, "runs/revert", **revert_preview(request, given(request.GET, *_WRITES)))


def revert_preview(request: Request, fields: dict[str, Any]) -> dict[str, Any]:
    writes = Writes(**fields)
    try:
        reversal = reverting.preview_revert(request.actor, writes)
    except LimitExceeded as excess:  # The page keeps its form, in which to choose a shorter time.
        return {"writes": writes, "excess": describe(excess)}
    page = slice_of(reversal.items, request.GET)
    returning = reverting.revisions_returning(page.rows)
    return {
        "writes": writes,
        "page": page,
        "rows": [(item, _changes(item, returning.get(item.memory.pk))) for item in page.rows],
        "total": len(reversal.items),
        "reverted": len(_reverted(reversal.items)),
        "reversal": reversal,
    }


def _changes(item: Undo, returning: Revision | None) -> list[Difference]:
    return differences(vars(item.memory), vars(returning)) if returning else []


@action
def revert(request: Request) -> HttpResponse:
    writes = Writes(**given(request.POST, *_WRITES))
    reversal = reverting.revert_writes(request.actor, writes, request.POST.get("seen"))
    reverted = _reverted(reversal.items)
    left = [item for item in reversal.items if item.remedy == Remedy.LEAVE and not item.was_done_before]
    waiting, flags = len(reversal.pending_work), len(reversal.flags)
    parts = [
        reverted and f"Reverted {named([item.memory for item in reverted])}.",
        waiting and f"Cancelled {waiting:,} piece{pluralize(waiting)} of waiting work, for good.",
        flags and f"Withdrew {flags:,} flag{pluralize(flags)}.",
        left and f"Left {len(left):,} alone.",
    ]
    notice = " ".join(part for part in parts if isinstance(part, str)) or "Nothing was reverted."
    return done(request, notice, "runs", undo_by_restoring(request, _steps_to_undo(reverted)))


def _reverted(items: list[Undo]) -> list[Undo]:
    return [item for item in items if item.remedy != Remedy.LEAVE]


def _steps_to_undo(reverted: list[Undo]) -> list[Restoration]:
    """The steps that undo a revert.

    A memory is superseded again before its successor returns. Documents are left out.
    """
    if len(reverted) > limits.BATCH or any(item.memory.document_id for item in reverted):
        return []
    memories = [item.memory for item in sorted(reverted, key=lambda item: item.remedy == Remedy.REJECT)]
    return [Restoration(id=each.pk, revision=each.revision - 1, expected_revision=each.revision) for each in memories]
