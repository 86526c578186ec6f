"""Taking in a finished run, and reading runs back."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.background import send_after_commit
from apps.core.database import atomic_write, lock
from apps.core.errors import Conflict, LimitExceeded, NotFound
from apps.core.inputs import Input, Name
from apps.core.paging import Page, Paging, paginate
from apps.memories.filters import prefer_end_users_own
from apps.memories.models import REVERTED, Action, Revision
from apps.memories.reading import visible_revisions
from apps.runs.inputs import ChosenRun, RunReference, RunReport
from apps.runs.models import Run, RunState
from apps.teams import audit
from apps.teams.agents import writing_as
from apps.teams.credentials import refuse_secret_names, screened

_TASK = "apps.runs.tasks.process_runs"


class RunFilter(Input):
    agent_id: Name | None = None
    #: Leaves out the team's, for an actor with an end user.
    own_only: bool = False
    run_id: Name | None = None
    #: Adds every end user's. For curators.
    every_end_user: bool = False


class Revert(NamedTuple):
    actor: str
    at: datetime
    memories: int


@atomic_write
def report_run(actor: Actor, report: RunReport) -> Run:
    """Record a finished run, unless the actor can see one of that id already. Another tag scope may use the same id."""
    actor.require(Role.AGENT, "report runs")
    # This is checked here and not in the input class, which must still read reports that an older version accepted.
    writes = sum(len(step.persistent_memory.writes) for step in report.steps)
    if writes > limits.WRITES_PER_RUN:
        raise LimitExceeded(
            f"Have {writes:,} writes; the limit is {limits.WRITES_PER_RUN:,}. Split the run.", field="steps"
        )
    refuse_secret_names(actor.team_id, **report.model_dump(include={"run_id", "skill", "workflow_id", "tags"}))
    free_text = report.model_dump(include={"title", "input", "steps"})
    report = RunReport(**report.model_dump() | screened(actor.team_id, free_text, "report"))
    writer = writing_as(actor, report.agent_id)
    tags = writer.scope.tags_to_write(report.tags)
    lock("run", actor.team_id, actor.end_user, report.run_id)
    if earlier := _visible(writer).filter(run_id=report.run_id, **actor.scope.own).order_by("created_at").first():
        return earlier
    run = Run.objects.create(
        **report.model_dump(include={"run_id", "status", "title", "skill", "workflow_id"}),
        **Run.writer_fields(writer),
        **actor.scope.own,
        tags=tags,
        report=report.model_dump(),
        due_at=timezone.now(),
    )
    audit.record(actor, "run.reported", [run.pk])
    send_after_commit(_TASK)
    return run


def find_run(actor: Actor, reference: RunReference) -> Run | None:
    return prefer_end_users_own(actor, _visible(actor).filter(run_id=reference.run_id)).order_by("created_at").first()


def list_runs(actor: Actor, wanted: RunFilter, paging: Paging) -> Page[Run]:
    conditions = {"writer_agent": wanted.agent_id, "run_id": wanted.run_id}
    runs = _visible(actor.with_end_users(every=wanted.every_end_user))
    runs = runs.filter(**{column: name for column, name in conditions.items() if name})
    return paginate(runs.filter(**actor.scope.own) if wanted.own_only else runs, paging, "-created_at")


def list_writes(actor: Actor, reference: RunReference, paging: Paging) -> Page[Revision]:
    writes = visible_revisions(actor).filter(actor.scope.owners("memory__"), ~Q(run_id=""), run_id=reference.run_id)
    return paginate(prefer_end_users_own(actor, writes, "memory__"), paging, "created_at")


def list_reverts(actor: Actor, reference: RunReference) -> list[Revert]:
    """Who has taken the run's writes back, whether with the run, its agent or its token, and has not undone that."""
    writes = visible_revisions(actor).filter(actor.scope.owners("memory__"), ~Q(run_id=""), run_id=reference.run_id)
    writes = writes.exclude(action=Action.FLAGGED)
    earlier_write = writes.filter(memory=OuterRef("memory"), number__lt=OuterRef("number"))
    rejects_one = Q(Exists(earlier_write), action=Action.REJECTED, rejection_reason=REVERTED)
    goes_back_before_one = Q(Exists(earlier_write.filter(number__gt=OuterRef("restores"))))
    later = Revision.objects.filter(memory=OuterRef("memory"), number__gt=OuterRef("number"))
    is_undone = Exists(later.filter(restores=OuterRef("number") - 1))
    reverts = Revision.objects.filter(
        rejects_one | goes_back_before_one, ~is_undone, memory__in=writes.values("memory")
    )
    rows = reverts.values_list("actor").annotate(at=Max("created_at"), count=Count("memory", distinct=True))
    return [Revert(*row) for row in rows.order_by("at")]


def may_be_retried(run: Run) -> bool:
    """A run that was reverted has lost its report."""
    return run.state == RunState.FAILED and Run.objects.filter(pk=run.pk, report__isnull=False).exists()


@atomic_write
def retry_run(actor: Actor, reference: ChosenRun) -> Run:
    run = _run_to_change(actor, reference)
    if run.state != RunState.FAILED:
        raise Conflict("Only a run whose processing has failed can be retried.")
    again = {"due_at": timezone.now(), "attempts": 0, "error": ""}
    if not Run.objects.filter(pk=run.pk, report__isnull=False).update(**again):
        raise Conflict("This run was reverted. Report the job again under a new run id.")
    vars(run).update(again)
    send_after_commit(_TASK)
    return run


@atomic_write
def delete_run(actor: Actor, reference: ChosenRun) -> int:
    """Delete a run's record. The memories that it wrote and its receipts stay."""
    run = _run_to_change(actor, reference)
    audit.record(actor, "run.deleted", [run.pk])
    run.delete()
    return 1


def _visible(actor: Actor) -> QuerySet[Run]:
    return Run.objects.filter(actor.scope.filter(Run)).defer("report")


def _run_to_change(actor: Actor, reference: ChosenRun) -> Run:
    actor.require(Role.CURATOR, "retry or delete runs")
    owner = actor.with_end_users(one=reference.end_user_id)
    named = reference.model_dump(include={"run_id", "id"}, exclude_none=True)
    if run := _visible(owner).filter(**named, **owner.scope.own).order_by("created_at").first():
        return run
    raise NotFound("No run has this id.", field="run_id")
