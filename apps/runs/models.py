from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from apps.core import limits
from apps.core.actor import Actor
from apps.core.end_users import end_user_field
from apps.core.ids import new_id
from apps.core.work import Work
from apps.memories.models import Memory
from apps.teams.models import Team, Writer


class RunStatus(models.TextChoices):
    SUCCEEDED = "succeeded"
    FAILED = "failed"


class RunState(models.TextChoices):
    PENDING = "pending"
    DONE = "done"
    FAILED = "failed"


class Run(Work, Writer):
    """A finished run of some workflow, and what was learned from it."""

    id = models.UUIDField(primary_key=True, default=new_id)
    team = models.ForeignKey(Team, models.CASCADE, related_name="runs", db_index=False)
    end_user = end_user_field()
    run_id = models.CharField(max_length=limits.NAME_CHARACTERS)
    status = models.CharField(max_length=10, choices=RunStatus)
    title = models.TextField()
    skill = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    workflow_id = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    tags = ArrayField(models.TextField(), default=list, blank=True)
    report = models.JSONField(null=True, blank=True, help_text="As it was sent. Dropped once it is processed.")
    writes = models.JSONField(null=True, blank=True, help_text="Each step write's outcome. Unset until they are made.")
    lesson = models.ForeignKey(Memory, models.SET_NULL, null=True, blank=True, related_name="+")
    extraction = models.TextField(blank=True, help_text="What came of auto-extraction.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["team", "run_id"], name="runs_by_id"),
            models.Index(fields=["team", "end_user", "created_at"], name="runs_by_time"),
            models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name="runs_to_process"),
        ]

    def __str__(self) -> str:
        return self.run_id

    @property
    def writer(self) -> Actor:
        return self.writer_for(self)

    @property
    def state(self) -> RunState:
        if self.due_at:
            return RunState.PENDING
        return RunState.FAILED if self.error else RunState.DONE
