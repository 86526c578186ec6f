from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from apps.core import limits
from apps.core.actor import Actor
from apps.core.end_users import end_user_field
from apps.core.ids import new_id
from apps.core.work import Work
from apps.teams.models import Team, Writer

_IS_DUE = models.Q(due_at__isnull=False)


class LearningState(models.TextChoices):
    PENDING = "pending"
    DONE = "done"
    SKIPPED = "skipped"
    FAILED = "failed"


class Learning(Work, Writer):
    """A conversation that was handed over, and what came of it. It holds ids, and none of the text."""

    id = models.UUIDField(primary_key=True, default=new_id)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    end_user = end_user_field()
    tags = ArrayField(models.TextField(), default=list, blank=True)
    run_id = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    request_key = models.UUIDField(null=True, unique=True, editable=False, help_text="Of its idempotency key.")
    message_ids = ArrayField(models.UUIDField())
    messages_read = models.PositiveIntegerField(default=0)
    memory_ids = ArrayField(models.UUIDField(), default=list, blank=True)
    is_skipped = models.BooleanField(default=False, help_text="No language model was configured.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["team", "end_user", "created_at"], name="learnings_by_time"),
            models.Index(fields=["due_at"], condition=_IS_DUE, name="learnings_to_do"),
        ]

    def __str__(self) -> str:
        return f"Learning {self.pk}"

    @property
    def writer(self) -> Actor:
        return self.writer_for(self)

    @property
    def state(self) -> LearningState:
        if self.due_at:
            return LearningState.PENDING
        if self.error:
            return LearningState.FAILED
        return LearningState.SKIPPED if self.is_skipped else LearningState.DONE


class ThreadToSummarise(Work):
    """The messages of one thread that have one end user and the same tags, so that no summary mixes scopes."""

    id = models.UUIDField(primary_key=True, help_text="A digest of the other four.")
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    end_user = end_user_field()
    thread = models.CharField(max_length=limits.NAME_CHARACTERS)
    tags = ArrayField(models.TextField(), default=list, blank=True)

    class Meta:
        verbose_name_plural = "threads to summarise"
        indexes = [models.Index(fields=["due_at"], condition=_IS_DUE, name="threads_due")]

    def __str__(self) -> str:
        return self.thread
