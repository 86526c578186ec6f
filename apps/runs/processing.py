"""A worker's turn at a run. Each stage commits together with the note that it is done, so none happens twice."""

from collections.abc import Sequence

from apps.core.database import atomic_write, lock
from apps.core.inputs import as_stored
from apps.core.work import set_aside, work_through
from apps.memories.keys.values import KeyedValue
from apps.providers.language import configured_language_model
from apps.runs import extraction, lessons
from apps.runs.inputs import RunReport
from apps.runs.models import Run, RunStatus
from apps.runs.step_writes import make_writes


def process_due_runs() -> None:
    work_through(Run.objects.all(), _process, _give_up)


def _process(run: Run) -> None:
    report = _report_of(run)
    _make_writes_up_to(run)
    summary = lessons.summarise(run, report) if run.status == RunStatus.FAILED and configured_language_model() else None
    extracts = report.persistent_memory_config.auto_extract and not extraction.reason_to_skip(report)
    _finish(run, report, summary, extraction.extract(run, report) if extracts else [])


def _report_of(run: Run) -> RunReport:
    with as_stored():
        return RunReport(**run.report or {})


def _give_up(run: Run) -> None:
    """Give up on a run.

    A failed run still leaves a lesson, and any other keeps its report so that it can be retried.
    """
    if run.status == RunStatus.FAILED:
        _finish(run, _report_of(run), None, [])
    else:
        set_aside(run)


def _make_writes_up_to(run: Run) -> None:
    """Make the step writes of this run and its workflow's earlier ones, in the order that they were reported."""
    while _make_next_writes(run):
        pass


@atomic_write
def _make_next_writes(run: Run) -> bool:
    """Make the earliest waiting run's step writes. Each run has its own transaction, since writes hold their locks."""
    lock("step writes", run.team_id, run.workflow_id)
    waiting = Run.objects.filter(team_id=run.team_id, workflow_id=run.workflow_id).exclude(due_at=None)
    in_order = waiting.filter(writes__isnull=True, created_at__lte=run.created_at).order_by("created_at")
    # With the run locked, an erasure waits for this transaction, and then finds what it has written.
    earliest = in_order.select_for_update().first()
    if earliest:
        writes = make_writes(earliest.writer, _report_of(earliest))
        Run.objects.filter(pk=earliest.pk).update(writes=writes)
    return earliest is not None


@atomic_write
def _finish(run: Run, report: RunReport, summary: lessons.Summary | None, extracted: Sequence[KeyedValue]) -> None:
    if not Run.objects.filter(pk=run.pk).exclude(due_at=None).select_for_update().values("pk"):
        return
    lesson = lessons.store_lesson(run, report, summary) if run.status == RunStatus.FAILED else None
    note = ""
    if report.persistent_memory_config.auto_extract:
        reason = extraction.reason_to_skip(report)
        stored = extraction.store_extracted(run.writer, extracted)
        note = f"Skipped: {reason}." if reason else f"Proposed {stored} new {'memory' if stored == 1 else 'memories'}."
    Run.objects.filter(pk=run.pk).update(due_at=None, error="", report=None, lesson=lesson, extraction=note)
