import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import apps.core.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("teams", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.UUIDField(default=apps.core.ids.new_id, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=500)),
                ("source", models.CharField(max_length=500)),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                (
                    "tier",
                    models.CharField(
                        choices=[
                            ("proposed", "Proposed"),
                            ("canonical", "Canonical"),
                            ("facts", "Facts"),
                            ("decisions", "Decisions"),
                            ("failures", "Failures"),
                        ],
                        default="proposed",
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("rejected", "Rejected"),
                            ("superseded", "Superseded"),
                            ("expired", "Expired"),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("proposed_by", models.TextField()),
                (
                    "identity",
                    models.UUIDField(editable=False, help_text="A digest of its team, name and tags.", unique=True),
                ),
                (
                    "digest",
                    models.UUIDField(editable=False, help_text="Of the upload that its chunks are all of.", null=True),
                ),
                ("chunk_count", models.PositiveIntegerField(default=0)),
                (
                    "warnings",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="documents",
                        to="teams.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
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
                ("data", models.BinaryField()),
                ("digest", models.UUIDField()),
                ("source", models.CharField(max_length=500)),
                (
                    "tier",
                    models.CharField(
                        choices=[
                            ("proposed", "Proposed"),
                            ("canonical", "Canonical"),
                            ("facts", "Facts"),
                            ("decisions", "Decisions"),
                            ("failures", "Failures"),
                        ],
                        max_length=10,
                    ),
                ),
                ("run_id", models.CharField(blank=True, max_length=200)),
                ("chunk_size", models.PositiveIntegerField()),
                (
                    "staged_count",
                    models.PositiveIntegerField(default=0, help_text="Chunks that are stored but not yet shown."),
                ),
                (
                    "warnings",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="upload", to="documents.document"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["team", "name"], name="documents_by_name"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["team", "created_at"], name="documents_by_time"),
        ),
    ]
