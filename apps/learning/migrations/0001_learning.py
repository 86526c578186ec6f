import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import apps.core.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("teams", "0004_learning"),
    ]

    operations = [
        migrations.CreateModel(
            name="Learning",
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
                ("writer_reviewed_only", models.BooleanField(db_default=False, default=False)),
                ("due_at", models.DateTimeField(blank=True, help_text="Unset once it is done or given up.", null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("id", models.UUIDField(default=apps.core.ids.new_id, primary_key=True, serialize=False)),
                (
                    "end_user",
                    models.CharField(
                        blank=True,
                        db_default="",
                        default="",
                        help_text="Whom it is private to. Blank for the team.",
                        max_length=200,
                    ),
                ),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("run_id", models.CharField(blank=True, max_length=200)),
                (
                    "request_key",
                    models.UUIDField(editable=False, help_text="Of its idempotency key.", null=True, unique=True),
                ),
                ("message_ids", django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None)),
                ("messages_read", models.PositiveIntegerField(default=0)),
                (
                    "memory_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), blank=True, default=list, size=None
                    ),
                ),
                ("is_skipped", models.BooleanField(default=False, help_text="No language model was configured.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="teams.team"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["team", "end_user", "created_at"], name="learnings_by_time"),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="learnings_to_do"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="ThreadToSummarise",
            fields=[
                ("due_at", models.DateTimeField(blank=True, help_text="Unset once it is done or given up.", null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("id", models.UUIDField(help_text="A digest of the other four.", primary_key=True, serialize=False)),
                (
                    "end_user",
                    models.CharField(
                        blank=True,
                        db_default="",
                        default="",
                        help_text="Whom it is private to. Blank for the team.",
                        max_length=200,
                    ),
                ),
                ("thread", models.CharField(max_length=200)),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="teams.team"),
                ),
            ],
            options={
                "verbose_name_plural": "threads to summarise",
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="threads_due")
                ],
            },
        ),
    ]
