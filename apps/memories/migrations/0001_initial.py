import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
from django.db import migrations, models

import apps.core.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("teams", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Census",
            fields=[
                (
                    "team",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="teams.team",
                    ),
                ),
                ("taken_at", models.DateTimeField()),
                ("storage_bytes", models.BigIntegerField()),
                ("by_tier", models.JSONField()),
                ("by_kind", models.JSONField()),
                ("by_agent", models.JSONField()),
                ("by_tag", models.JSONField()),
                ("by_day", models.JSONField(help_text="By their date, for the last month.")),
            ],
            options={
                "verbose_name_plural": "censuses",
            },
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                ("content", models.TextField()),
                (
                    "value",
                    models.JSONField(
                        blank=True, help_text="A keyed memory's value, which its content spells out.", null=True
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
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("metadata", models.JSONField(blank=True, default=dict)),
                ("confidence", models.FloatField()),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                (
                    "ended_at",
                    models.DateTimeField(blank=True, help_text="When someone said that this fact ended.", null=True),
                ),
                (
                    "awaits_review",
                    models.BooleanField(default=False, help_text="A lesson that no curator has acknowledged."),
                ),
                ("rejection_reason", models.TextField(blank=True)),
                ("id", models.UUIDField(default=apps.core.ids.new_id, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=50)),
                (
                    "heading",
                    models.TextField(blank=True, help_text="What it stands under, which is searched with its content."),
                ),
                ("agent_id", models.CharField(blank=True, help_text="The agent's name.", max_length=200)),
                ("source", models.CharField(blank=True, max_length=500)),
                ("author", models.CharField(blank=True, max_length=200)),
                ("thread", models.CharField(blank=True, max_length=200)),
                ("role", models.CharField(blank=True, help_text="A message's role.", max_length=200)),
                ("key", models.CharField(blank=True, max_length=200)),
                ("workflow_id", models.CharField(blank=True, help_text="Blank for the workspace.", max_length=200)),
                ("run_id", models.CharField(blank=True, max_length=200)),
                ("skill", models.CharField(blank=True, help_text="The skill that a lesson is of.", max_length=200)),
                (
                    "document_id",
                    models.UUIDField(blank=True, help_text="The document that it is a chunk of.", null=True),
                ),
                ("proposed_by", models.TextField(help_text="The actor that wrote it, and owns it.")),
                (
                    "fingerprint",
                    models.UUIDField(editable=False, help_text="Equal for repeats. Unset if it has none.", null=True),
                ),
                ("revision", models.PositiveIntegerField(default=1)),
                ("access_count", models.PositiveBigIntegerField(default=0)),
                ("last_accessed_at", models.DateTimeField(blank=True, null=True)),
                ("occurred_at", models.DateTimeField()),
                (
                    "invalid_at",
                    models.DateTimeField(blank=True, help_text="When this fact ended, for whatever reason.", null=True),
                ),
                ("created_at", models.DateTimeField()),
                ("updated_at", models.DateTimeField()),
                (
                    "supersedes",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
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
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memories",
                        to="teams.team",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "memories",
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("content", models.TextField()),
                (
                    "value",
                    models.JSONField(
                        blank=True, help_text="A keyed memory's value, which its content spells out.", null=True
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
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("metadata", models.JSONField(blank=True, default=dict)),
                ("confidence", models.FloatField()),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                (
                    "ended_at",
                    models.DateTimeField(blank=True, help_text="When someone said that this fact ended.", null=True),
                ),
                (
                    "awaits_review",
                    models.BooleanField(default=False, help_text="A lesson that no curator has acknowledged."),
                ),
                ("rejection_reason", models.TextField(blank=True)),
                ("number", models.PositiveIntegerField()),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("created", "Created"),
                            ("edited", "Edited"),
                            ("repeated", "Repeated"),
                            ("promoted", "Promoted"),
                            ("rejected", "Rejected"),
                            ("superseded", "Superseded"),
                            ("ended", "Ended"),
                            ("restored", "Restored"),
                        ],
                        max_length=12,
                    ),
                ),
                ("actor", models.TextField()),
                ("token", models.CharField(blank=True, max_length=12)),
                ("agent_id", models.CharField(blank=True, max_length=200)),
                ("run_id", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField()),
                (
                    "memory",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="memories.memory",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["team", "occurred_at", "id"], name="memories_by_time"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["team", "kind"], name="memories_by_kind"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["team", "tier"], name="memories_by_tier"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["team", "agent_id", "occurred_at"], name="memories_by_agent"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["team", "source"], name="memories_by_source"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("thread", ""), _negated=True),
                fields=["team", "thread", "occurred_at", "id"],
                name="memories_by_thread",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("supersedes__isnull", False)), fields=["supersedes"], name="memories_by_superseded"
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("document_id__isnull", False)),
                fields=["document_id", "occurred_at"],
                name="memories_by_document",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("run_id", ""), _negated=True), fields=["team", "run_id"], name="memories_by_run"
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("expires_at__isnull", False)),
                fields=["team", "expires_at"],
                name="memories_by_expiry",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("proposed_by", "system:failure_extractor")),
                fields=["team", "occurred_at"],
                name="lessons_by_time",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(
                    models.Q(
                        models.Q(("tier", "proposed"), models.Q(("kind__in", ["message", "chunk"]), _negated=True)),
                        ("awaits_review", True),
                        _connector="OR",
                    ),
                    ("status", "active"),
                ),
                fields=["team", "occurred_at", "id"],
                name="review_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=django.contrib.postgres.indexes.GinIndex(fastupdate=False, fields=["tags"], name="memories_by_tag"),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.UniqueConstraint(fields=("fingerprint",), name="repeats_are_one_memory"),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key", ""), _negated=True),
                fields=("team", "workflow_id", "key"),
                name="one_per_key",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(("key", ""), ("value__isnull", False), _connector="OR"), name="a_key_has_a_value"
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(("confidence__range", (0, 1))), name="confidence_is_a_fraction"
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(("tier__in", ["proposed", "canonical", "facts", "decisions", "failures"])),
                name="tier_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(("status__in", ["active", "rejected", "superseded", "staged"])),
                name="status_is_known",
            ),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(
                condition=models.Q(("run_id", ""), _negated=True), fields=["run_id"], name="revisions_by_run"
            ),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(
                condition=models.Q(("agent_id", ""), _negated=True),
                fields=["agent_id", "created_at"],
                name="revisions_by_agent",
            ),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(fields=["token", "created_at"], name="revisions_by_token"),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("memory", "number"), name="one_revision_per_number"),
        ),
        # Or the planner expects every team to have the kinds and tiers of the largest, and scans for what is not there.
        migrations.RunSQL(
            "CREATE STATISTICS memories_of_each_team (mcv) ON team_id, kind, tier FROM memories_memory",
            "DROP STATISTICS memories_of_each_team",
        ),
    ]
