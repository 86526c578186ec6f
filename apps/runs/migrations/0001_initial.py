import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import apps.core.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("memories", "0001_initial"),
        ("teams", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                ("writer_name", models.TextField()),
                ("writer_token", models.CharField(blank=True, max_length=12)),
                ("writer_agent", models.CharField(blank=True, max_length=200)),
                (
                    "writer_tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, null=True, size=None
                    ),
                ),
                ("due_at", models.DateTimeField(blank=True, help_text="Unset once it is done or given up.", null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("id", models.UUIDField(default=apps.core.ids.new_id, primary_key=True, serialize=False)),
                ("run_id", models.CharField(max_length=200)),
                ("status", models.CharField(choices=[("succeeded", "Succeeded"), ("failed", "Failed")], max_length=10)),
                ("title", models.TextField()),
                ("skill", models.CharField(blank=True, max_length=200)),
                ("workflow_id", models.CharField(blank=True, max_length=200)),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                (
                    "report",
                    models.JSONField(blank=True, help_text="As it was sent. Dropped once it is processed.", null=True),
                ),
                (
                    "writes",
                    models.JSONField(
                        blank=True, help_text="Each step write's outcome. Unset until they are made.", null=True
                    ),
                ),
                ("extraction", models.TextField(blank=True, help_text="What came of auto-extraction.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "lesson",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="teams.team",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["team", "run_id"], name="runs_by_id"),
                    models.Index(fields=["team", "created_at"], name="runs_by_time"),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="runs_to_process"
                    ),
                ],
            },
        ),
    ]
