from django.contrib.postgres.fields import ArrayField
from django.db import models

from apps.core import limits
from apps.core.end_users import end_user_field
from apps.memories.models import Memory
from apps.teams.models import Team


class Receipt(models.Model):
    """That a run was told one revision of a memory, or one passage of it."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    end_user = end_user_field("Whom the run was for.")
    run_id = models.CharField(max_length=limits.NAME_CHARACTERS)
    agent_id = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    tags = ArrayField(models.TextField(), default=list, blank=True, help_text="Those that the reader was limited to.")
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="receipts", db_index=False)
    revision = models.PositiveIntegerField()
    excerpt_start = models.PositiveIntegerField(db_default=0)
    excerpt_end = models.PositiveIntegerField(db_default=0, help_text="0 where it was told the whole text.")
    created_at = models.DateTimeField()

    #: The text of the revision. `list_receipts` reads it.
    content: str

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["memory", "end_user", "run_id", "revision", "excerpt_start", "excerpt_end"],
                name="one_receipt_per_passage",
            )
        ]
        indexes = [
            models.Index(fields=["team", "run_id"], name="receipts_by_run"),
            models.Index(fields=["team", "created_at"], name="receipts_by_time"),
            models.Index(fields=["team", "end_user"], condition=~models.Q(end_user=""), name="receipts_by_end_user"),
        ]

    def __str__(self) -> str:
        return f"{self.run_id} was told {self.memory_id}"

    @staticmethod
    def reviewed_or_by(name: str) -> models.Q:
        return models.Q()  # A receipt is visible wherever its memory is.

    @property
    def excerpt(self) -> str:
        return self.content[self.excerpt_start : self.excerpt_end]
