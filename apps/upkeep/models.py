from django.db import models

from apps.teams.models import Team


class UpkeepSettings(models.Model):
    team = models.OneToOneField(Team, models.CASCADE, primary_key=True, related_name="+")
    evicts = models.BooleanField(default=False)
    evict_after_days = models.PositiveIntegerField(default=90)
    evict_below_confidence = models.FloatField(default=0.5)
    run_retention_days = models.PositiveIntegerField(default=90)
    expired_curated_days = models.PositiveIntegerField(default=30, help_text="How long those can be brought back.")
    audit_retention_days = models.PositiveIntegerField(null=True, blank=True, help_text="Unset keeps the log for ever.")

    class Meta:
        verbose_name_plural = "upkeep settings"

    def __str__(self) -> str:
        return f"Upkeep of {self.team}"
