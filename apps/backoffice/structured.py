"""Semantic keys, record feedback and runs."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from apps.backoffice.base import RevisedAdmin, TeamAdmin
from apps.core.actor import Actor
from apps.feedback import records
from apps.feedback.models import FeedbackStatus, RecordFeedback
from apps.runs.inputs import ChosenRun
from apps.runs.models import Run
from apps.runs.reporting import delete_run, retry_run


class FeedbackAdmin(RevisedAdmin):
    list_display = ("row_id", "use_case_id", "status", "reasons", "updated_by", "team", "updated_at")
    list_filter = ("status", "use_case_id")
    search_fields = ("row_id", "comment")
    editable = ("status", "comment", "reasons")

    def change(self, actor: Actor, feedback: RecordFeedback, fields: dict[str, Any]) -> None:
        record = {"use_case_id": feedback.use_case_id, "row_id": feedback.row_id}
        if fields["status"] == FeedbackStatus.UNREVIEWED:
            records.clear_feedback(actor, records.SeenRecord(**record, expected_revision=fields["expected_revision"]))
        else:
            records.set_feedback(actor, records.NewFeedback(**record, **fields))


class RunAdmin(TeamAdmin):
    list_display = ("run_id", "title", "status", "state", "writer_name", "skill", "team", "created_at")
    list_filter = ("status", "created_at")
    search_fields = ("run_id", "title", "skill", "writer_agent")
    ordering = ("-created_at",)
    actions = ("retry",)

    def remove(self, actor: Actor, run: Run) -> None:
        delete_run(actor, ChosenRun(run_id=run.run_id, id=run.pk))

    @admin.action(description="Retry", permissions=["curate"])
    def retry(self, request: HttpRequest, rows: QuerySet[Run]) -> None:
        self.apply(
            request, rows, "Queued", lambda actor, row: retry_run(actor, ChosenRun(run_id=row.run_id, id=row.pk))
        )
