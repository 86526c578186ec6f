import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memories", "0005_end_users"),
        ("teams", "0004_learning"),
    ]

    operations = [
        migrations.CreateModel(
            name="Citation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ],
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("flagged_by", models.TextField()),
                ("fault", models.CharField(choices=[("wrong", "Wrong"), ("outdated", "Outdated")], max_length=10)),
                ("comment", models.TextField(blank=True)),
                ("run_id", models.CharField(blank=True, max_length=200)),
                (
                    "settled_at_revision",
                    models.PositiveIntegerField(blank=True, help_text="The curator's answer to it.", null=True),
                ),
                ("created_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Judgement",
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
                (
                    "memory",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="judgement",
                        serialize=False,
                        to="memories.memory",
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[("same", "Same"), ("replaces", "Replaces"), ("beside", "Beside")],
                        max_length=10,
                    ),
                ),
            ],
        ),
        migrations.RemoveIndex(
            model_name="memory",
            name="review_queue",
        ),
        migrations.AddField(
            model_name="memory",
            name="flagged_as",
            field=models.CharField(
                blank=True,
                choices=[("wrong", "Wrong"), ("outdated", "Outdated")],
                db_default="",
                default="",
                help_text="By its latest open flag.",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="memory",
            name="has_secret",
            field=models.BooleanField(db_default=False, default=False, help_text="It seems to hold a credential."),
        ),
        migrations.AddField(
            model_name="memory",
            name="is_pinned",
            field=models.BooleanField(db_default=False, default=False, help_text="It is in every context."),
        ),
        migrations.AddField(
            model_name="revision",
            name="is_pinned",
            field=models.BooleanField(db_default=False, default=False, help_text="It is in every context."),
        ),
        migrations.AlterField(
            model_name="revision",
            name="action",
            field=models.CharField(
                choices=[
                    ("created", "Created"),
                    ("edited", "Edited"),
                    ("repeated", "Repeated"),
                    ("promoted", "Promoted"),
                    ("rejected", "Rejected"),
                    ("superseded", "Superseded"),
                    ("ended", "Ended"),
                    ("kept", "Kept"),
                    ("restored", "Restored"),
                ],
                max_length=12,
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(
                    models.Q(
                        models.Q(
                            models.Q(
                                models.Q(
                                    ("tier", "proposed"),
                                    models.Q(
                                        models.Q(("key", ""), _negated=True),
                                        models.Q(
                                            models.Q(("kind__in", ["message", "chunk"]), _negated=True),
                                            models.Q(("proposed_by", "system:summariser"), _negated=True),
                                        ),
                                        _connector="OR",
                                    ),
                                ),
                                ("awaits_review", True),
                                _connector="OR",
                            ),
                            ("end_user", ""),
                        ),
                        models.Q(("flagged_as", ""), _negated=True),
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
            index=models.Index(condition=models.Q(("is_pinned", True)), fields=["team"], name="pinned_memories"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("flagged_as", ""), _negated=True), fields=["team"], name="flagged_memories"
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(condition=models.Q(("has_secret", True)), fields=["team"], name="memories_with_secrets"),
        ),
        migrations.AddField(
            model_name="citation",
            name="memory",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="citations",
                to="memories.memory",
            ),
        ),
        migrations.AddField(
            model_name="citation",
            name="message",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="memories.memory"
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="memory",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="flags", to="memories.memory"
            ),
        ),
        migrations.AddField(
            model_name="judgement",
            name="other",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="memories.memory",
            ),
        ),
        migrations.AddConstraint(
            model_name="citation",
            constraint=models.UniqueConstraint(fields=("memory", "message"), name="one_citation_per_message"),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.UniqueConstraint(fields=("memory", "flagged_by"), name="one_flag_per_writer"),
        ),
        migrations.AddIndex(
            model_name="judgement",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="proposals_to_judge"
            ),
        ),
    ]
