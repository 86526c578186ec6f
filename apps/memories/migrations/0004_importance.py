import django.db.models.expressions
import django.db.models.functions.comparison
import django.db.models.functions.math
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memories", "0003_complete_histories"),
        ("teams", "0002_invitations"),
    ]

    operations = [
        migrations.AddField(
            model_name="memory",
            name="is_used",
            field=models.BooleanField(
                db_default=False, default=False, editable=False, help_text="Once it was accessed."
            ),
        ),
        migrations.RunSQL(
            "UPDATE memories_memory SET is_used = true WHERE access_count > 0 OR last_accessed_at IS NOT NULL;"
            " SET CONSTRAINTS ALL IMMEDIATE",
            migrations.RunSQL.noop,
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                models.F("team"),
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
    ]
