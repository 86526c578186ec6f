from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("context", "0002_excerpts"),
        ("memories", "0005_end_users"),
        ("teams", "0003_end_users"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="receipt",
            name="one_receipt_per_passage",
        ),
        migrations.AddField(
            model_name="receipt",
            name="end_user",
            field=models.CharField(
                blank=True, db_default="", default="", help_text="Whom the run was for.", max_length=200
            ),
        ),
        migrations.AddIndex(
            model_name="receipt",
            index=models.Index(
                condition=models.Q(("end_user", ""), _negated=True),
                fields=["team", "end_user"],
                name="receipts_by_end_user",
            ),
        ),
        migrations.AddConstraint(
            model_name="receipt",
            constraint=models.UniqueConstraint(
                fields=("memory", "end_user", "run_id", "revision", "excerpt_start", "excerpt_end"),
                name="one_receipt_per_passage",
            ),
        ),
    ]
