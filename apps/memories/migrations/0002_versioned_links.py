from django.db import migrations, models
from django.utils import timezone

WRITTEN_BY = models.TextField(blank=True, default="", help_text="Who last changed its text. Blank if nobody has.")
SUCCESSOR = models.UUIDField(blank=True, help_text="The memory that superseded it.", null=True)
RESTORES = models.PositiveIntegerField(blank=True, help_text="The revision that it went back to.", null=True)

WAITS = ~models.Q(key="") | ~models.Q(kind__in=["message", "chunk"])
NEEDS_REVIEW = (models.Q(tier="proposed") & WAITS) | models.Q(awaits_review=True)


class Migration(migrations.Migration):
    dependencies = [("memories", "0001_initial")]

    operations = [
        migrations.AddField("memory", "written_by", WRITTEN_BY, preserve_default=False),
        migrations.AddField("memory", "successor_id", SUCCESSOR),
        migrations.AddField("revision", "written_by", WRITTEN_BY.clone(), preserve_default=False),
        migrations.AddField("revision", "successor_id", SUCCESSOR.clone()),
        migrations.AddField("revision", "supersedes_id", models.UUIDField(blank=True, null=True)),
        migrations.AddField("revision", "restores", RESTORES),
        migrations.AddField("revision", "kind", models.CharField(default="", max_length=50), preserve_default=False),
        migrations.AddField(
            "revision", "occurred_at", models.DateTimeField(default=timezone.now), preserve_default=False
        ),
        migrations.AddField(
            "revision", "source", models.CharField(blank=True, default="", max_length=500), preserve_default=False
        ),
        migrations.RemoveIndex("memory", "review_queue"),
        migrations.AddIndex(
            "memory",
            models.Index(
                condition=NEEDS_REVIEW & models.Q(status="active"),
                fields=["team", "occurred_at", "id"],
                name="review_queue",
            ),
        ),
    ]
