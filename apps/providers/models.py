from django.db import models

from apps.teams.models import Team


class ModelUsage(models.Model):
    """The tokens that one team spent on one language model in one day."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    model = models.TextField()
    calls = models.PositiveBigIntegerField(default=0)
    input_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "day", "model"], name="one_usage_per_day")]

    def __str__(self) -> str:
        return f"{self.model} on {self.day}"
