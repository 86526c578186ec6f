import django.contrib.postgres.indexes
import django.db.models.expressions
import django.db.models.functions.comparison
import django.db.models.functions.math
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memories", "0004_importance"),
        ("teams", "0003_end_users"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="memory",
            name="one_per_key",
        ),
        migrations.RemoveIndex(
            model_name="memory",
            name="memories_by_time",
        ),
        migrations.RemoveIndex(
            model_name="memory",
            name="memories_by_kind",
        ),
        migrations.RemoveIndex(
            model_name="memory",
            name="memories_by_thread",
        ),
        migrations.RemoveIndex(
            model_name="memory",
            name="review_queue",
        ),
        migrations.RemoveIndex(
            model_name="memory",
            name="memories_by_importance",
        ),
        migrations.AddField(
            model_name="memory",
            name="end_user",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="Whom it is private to. Blank for the team.",
                max_length=200,
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["team", "end_user", "occurred_at", "id"], name="memories_by_end_user"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["team", "end_user", "kind"], name="memories_by_kind"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("thread", ""), _negated=True),
                fields=["team", "thread", "end_user", "occurred_at", "id"],
                name="memories_by_thread",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(
                    models.Q(
                        models.Q(
                            ("tier", "proposed"),
                            models.Q(
                                models.Q(("key", ""), _negated=True),
                                models.Q(("kind__in", ["message", "chunk"]), _negated=True),
                                _connector="OR",
                            ),
                        ),
                        ("awaits_review", True),
                        _connector="OR",
                    ),
                    ("end_user", ""),
                    ("status", "active"),
                ),
                fields=["team", "occurred_at", "id"],
                name="review_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                models.F("team"),
                models.F("end_user"),
                models.F("is_used"),
                django.db.models.expressions.CombinedExpression(
                    django.db.models.functions.math.Ln(
                        django.db.models.expressions.CombinedExpression(
                            django.db.models.functions.comparison.Greatest("confidence", 0.001), "*", models.Value(0.5)
                        )
                    ),
                    "+",
                    django.db.models.expressions.CombinedExpression(
                        models.Value(8.91392979115156e-08),
                        "*",
                        models.Func(
                            models.F("updated_at"),
                            output_field=models.FloatField(),
                            template="date_part('epoch', %(expressions)s AT TIME ZONE 'UTC')",
                        ),
                    ),
                ),
                models.F("id"),
                name="memories_by_importance",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("metadata", {}), _negated=True),
                fastupdate=False,
                fields=["metadata"],
                name="memories_by_metadata",
                opclasses=["jsonb_path_ops"],
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key", ""), _negated=True),
                fields=("team", "end_user", "workflow_id", "key"),
                name="one_per_key",
            ),
        ),
    ]
