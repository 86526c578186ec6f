"""Stopping runs that a worker has not processed yet."""

from collections.abc import Iterator
from functools import partial

from apps.core.actor import Actor, Role
from apps.core.database import lock_rows
from apps.memories.filters import scope_asked_for, work_matching
from apps.memories.history.writes import PendingWork, WorkKind, Writes, cancelled_by
from apps.memories.inputs import MemoryFilter
from apps.runs.models import Run
from apps.teams import audit

_RUN_LOOKUPS = {
    "agent_id": "writer_agent",
    "run_id": "run_id",
    "end_user_id": "end_user",
    "tags": "tags__overlap",
    "project": "writer_project",
}


def on_clearing(actor: Actor, wanted: MemoryFilter) -> None:
    """Delete the unprocessed runs that match a deletion's filter, which would write keys and lessons after it."""
    in_scope = Run.objects.filter(scope_asked_for(actor, wanted).filter(Run), report__isnull=False)
    waiting = in_scope.filter(work_matching(actor, wanted, _RUN_LOOKUPS))
    if not actor.has(Role.CURATOR):
        waiting = waiting.filter(**actor.scope.own, writer_name=actor.name)
    if ids := lock_rows(waiting):
        Run.objects.filter(pk__in=ids).only("pk").delete()
        audit.record(actor, "run.deleted", ids)


def pending_runs(actor: Actor, writes: Writes) -> Iterator[PendingWork]:
    """A run that has failed keeps its report, and could be retried, so it counts too."""
    within_reach = Run.objects.filter(actor.reaching_end_users().scope.filter(Run), writes.whose())
    unprocessed = within_reach.filter(writes.work, report__isnull=False)
    for run in Run.objects.filter(pk__in=lock_rows(unprocessed)).order_by("pk").defer("report"):
        cancel = partial(Run.objects.filter(pk=run.pk).update, due_at=None, report=None, error=cancelled_by(actor))
        yield PendingWork(WorkKind.RUN, run.pk, run.run_id, run.asked_at, cancel)
