from django.contrib.postgres.fields import ArrayField
from django.db import models

from apps.core import limits
from apps.teams.models import Team


class FeedbackStatus(models.TextChoices):
    GOOD_FIT = "good_fit"
    NOT_FIT = "not_fit"
    NEEDS_REVIEW = "needs_review"
    UNREVIEWED = "unreviewed"


class FeedbackDecision(models.TextChoices):
    ALLOW = "allow"
    BLOCK = "block"
    HOLD = "hold"
    NO_OVERRIDE = "no_override"


_DECISIONS: dict[str, FeedbackDecision] = {
    FeedbackStatus.GOOD_FIT: FeedbackDecision.ALLOW,
    FeedbackStatus.NOT_FIT: FeedbackDecision.BLOCK,
    FeedbackStatus.NEEDS_REVIEW: FeedbackDecision.HOLD,
    FeedbackStatus.UNREVIEWED: FeedbackDecision.NO_OVERRIDE,
}


class Verdict(models.Model):
    """What a reviewer said of a record."""

    status = models.CharField(max_length=12, choices=FeedbackStatus, default=FeedbackStatus.UNREVIEWED)
    comment = models.TextField(blank=True)
    reasons = ArrayField(models.TextField(), default=list, blank=True)
    revision = models.PositiveIntegerField(default=0)
    updated_by = models.TextField(blank=True)
    updated_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def decision(self) -> FeedbackDecision:
        return _DECISIONS[self.status]


class RecordFeedback(Verdict):
    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    use_case_id = models.CharField(max_length=limits.NAME_CHARACTERS)
    row_id = models.CharField(max_length=limits.NAME_CHARACTERS)

    class Meta:
        verbose_name_plural = "record feedback"
        constraints = [
            models.UniqueConstraint(fields=["team", "use_case_id", "row_id"], name="one_feedback_per_record"),
            models.CheckConstraint(condition=models.Q(status__in=FeedbackStatus.values), name="verdict_is_known"),
        ]
        indexes = [models.Index(fields=["team", "use_case_id", "updated_at"], name="feedback_by_time")]

    def __str__(self) -> str:
        return f"{self.row_id} in {self.use_case_id}"


class FeedbackChange(Verdict):
    feedback = models.ForeignKey(RecordFeedback, models.CASCADE, related_name="changes", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["feedback", "revision"], name="one_verdict_per_revision")]

    def __str__(self) -> str:
        return f"Revision {self.revision} of {self.feedback}"
