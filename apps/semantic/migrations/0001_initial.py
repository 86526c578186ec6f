import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("teams", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Tree",
            fields=[
                (
                    "agent",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="semantic_tree",
                        serialize=False,
                        to="teams.agent",
                    ),
                ),
                ("root", models.JSONField(blank=True, default=dict)),
                ("revision", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveIntegerField()),
                ("key", models.TextField(blank=True, help_text="Blank for the whole tree.")),
                ("value", models.JSONField(blank=True, null=True)),
                ("is_deletion", models.BooleanField(default=False)),
                ("author", models.TextField()),
                ("created_at", models.DateTimeField()),
                (
                    "tree",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="semantic.tree",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("tree", "revision"), name="one_change_per_revision")],
            },
        ),
    ]
