from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("context", "0001_initial"),
        ("memories", "0001_initial"),
        ("teams", "0001_initial"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="receipt",
            name="one_receipt_per_revision",
        ),
        migrations.AddField(
            model_name="receipt",
            name="excerpt_end",
            field=models.PositiveIntegerField(db_default=0, help_text="0 where it was told the whole text."),
        ),
        migrations.AddField(
            model_name="receipt",
            name="excerpt_start",
            field=models.PositiveIntegerField(db_default=0),
        ),
        migrations.AddConstraint(
            model_name="receipt",
            constraint=models.UniqueConstraint(
                fields=("memory", "run_id", "revision", "excerpt_start", "excerpt_end"), name="one_receipt_per_passage"
            ),
        ),
    ]
