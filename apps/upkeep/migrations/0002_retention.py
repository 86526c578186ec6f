from django.db import migrations, models

# Teams that exist go on as before, erasing an expired memory at once.
KEEP_AS_BEFORE = """
    INSERT INTO upkeep_upkeepsettings
        (team_id, evicts, evict_after_days, evict_below_confidence, run_retention_days, expired_curated_days)
    SELECT id, false, 90, 0.5, 90, 0 FROM teams_team
    ON CONFLICT (team_id) DO UPDATE SET expired_curated_days = 0
"""


class Migration(migrations.Migration):
    dependencies = [("upkeep", "0001_initial")]

    operations = [
        migrations.AddField(
            "upkeepsettings",
            "expired_curated_days",
            models.PositiveIntegerField(default=30, help_text="How long those can be brought back."),
        ),
        migrations.AddField(
            "upkeepsettings",
            "audit_retention_days",
            models.PositiveIntegerField(blank=True, help_text="Unset keeps the log for ever.", null=True),
        ),
        migrations.RunSQL(KEEP_AS_BEFORE, migrations.RunSQL.noop),
    ]
