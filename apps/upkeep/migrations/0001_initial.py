import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("teams", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="UpkeepSettings",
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
                ("evicts", models.BooleanField(default=False)),
                ("evict_after_days", models.PositiveIntegerField(default=90)),
                ("evict_below_confidence", models.FloatField(default=0.5)),
                ("run_retention_days", models.PositiveIntegerField(default=90)),
            ],
            options={
                "verbose_name_plural": "upkeep settings",
            },
        ),
    ]
