import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("teams", "0003_end_users"),
    ]

    operations = [
        migrations.CreateModel(
            name="Policy",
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
                (
                    "secrets",
                    models.CharField(
                        choices=[("flag", "Flag"), ("redact", "Redact"), ("refuse", "Refuse")],
                        default="flag",
                        max_length=10,
                    ),
                ),
                (
                    "judges",
                    models.BooleanField(
                        default=False, help_text="A model compares each new proposal with its nearest."
                    ),
                ),
                (
                    "summarises",
                    models.BooleanField(default=False, help_text="A model keeps summaries of long threads."),
                ),
                (
                    "daily_token_cap",
                    models.PositiveBigIntegerField(blank=True, help_text="Unset means no cap.", null=True),
                ),
            ],
            options={
                "verbose_name_plural": "policies",
            },
        ),
        migrations.AddField(
            model_name="token",
            name="reviewed_only",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
