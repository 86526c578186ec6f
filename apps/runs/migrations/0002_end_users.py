from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memories", "0005_end_users"),
        ("runs", "0001_initial"),
        ("teams", "0003_end_users"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="run",
            name="runs_by_time",
        ),
        migrations.AddField(
            model_name="run",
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
            model_name="run",
            index=models.Index(fields=["team", "end_user", "created_at"], name="runs_by_time"),
        ),
    ]
