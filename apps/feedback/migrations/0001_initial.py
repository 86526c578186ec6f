import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("teams", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="RecordFeedback",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("good_fit", "Good Fit"),
                            ("not_fit", "Not Fit"),
                            ("needs_review", "Needs Review"),
                            ("unreviewed", "Unreviewed"),
                        ],
                        default="unreviewed",
                        max_length=12,
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                (
                    "reasons",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("updated_by", models.TextField(blank=True)),
                ("updated_at", models.DateTimeField(null=True)),
                ("use_case_id", models.CharField(max_length=200)),
                ("row_id", models.CharField(max_length=200)),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="teams.team"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "record feedback",
            },
        ),
        migrations.CreateModel(
            name="FeedbackChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("good_fit", "Good Fit"),
                            ("not_fit", "Not Fit"),
                            ("needs_review", "Needs Review"),
                            ("unreviewed", "Unreviewed"),
                        ],
                        default="unreviewed",
                        max_length=12,
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                (
                    "reasons",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("updated_by", models.TextField(blank=True)),
                ("updated_at", models.DateTimeField(null=True)),
                (
                    "feedback",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="feedback.recordfeedback",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="recordfeedback",
            index=models.Index(fields=["team", "use_case_id", "updated_at"], name="feedback_by_time"),
        ),
        migrations.AddConstraint(
            model_name="recordfeedback",
            constraint=models.UniqueConstraint(
                fields=("team", "use_case_id", "row_id"), name="one_feedback_per_record"
            ),
        ),
        migrations.AddConstraint(
            model_name="recordfeedback",
            constraint=models.CheckConstraint(
                condition=models.Q(("status__in", ["good_fit", "not_fit", "needs_review", "unreviewed"])),
                name="verdict_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="feedbackchange",
            constraint=models.UniqueConstraint(fields=("feedback", "revision"), name="one_verdict_per_revision"),
        ),
    ]
