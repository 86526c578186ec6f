import django.contrib.postgres.fields
import django.db.models.deletion
import pgvector.django.halfvec
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("teams", "0001_initial"),
    ]

    operations = [
        pgvector.django.VectorExtension(),
        migrations.CreateModel(
            name="Corpus",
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
                ("size", models.IntegerField()),
                ("average_length", models.FloatField()),
            ],
            options={
                "verbose_name_plural": "corpora",
            },
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "term",
                        "spacing",
                        "count",
                        "memory_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("term", models.BigIntegerField()),
                ("spacing", models.IntegerField(help_text="The memory's length divided by the term's count.")),
                ("count", models.IntegerField()),
                ("memory_id", models.UUIDField()),
            ],
        ),
        migrations.CreateModel(
            name="CommonTerm",
            fields=[
                ("term", models.BigIntegerField(primary_key=True, serialize=False)),
                ("frequency", models.IntegerField()),
                (
                    "team",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="teams.team"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Space",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("model", models.TextField()),
                ("dimensions", models.IntegerField(help_text="Known once the model has answered.", null=True)),
                ("is_active", models.BooleanField(default=False)),
                (
                    "needs_tuning",
                    models.BooleanField(default=False, help_text="It has grown since its indexes were looked at."),
                ),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="spaces",
                        to="teams.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EmbeddingJob",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("memory_id", models.UUIDField()),
                ("is_bulk", models.BooleanField(default=False, help_text="It waits for single writes.")),
                ("queued_at", models.DateTimeField()),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="Also the end of a worker's lease. Unset once it has failed.", null=True
                    ),
                ),
                ("claim", models.UUIDField(help_text="Names the worker's batch. An edit clears it.", null=True)),
                ("attempts", models.IntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                (
                    "space",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="index.space",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "memory_id", "space", "position", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("memory_id", models.UUIDField()),
                ("position", models.IntegerField()),
                ("vector", pgvector.django.halfvec.HalfVectorField()),
                ("token_signs", models.BinaryField(help_text="One bit for each dimension of each meaningful token.")),
                (
                    "space",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="embeddings", to="index.space"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TermList",
            fields=[
                ("memory_id", models.UUIDField(primary_key=True, serialize=False)),
                ("terms", django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
                ("counts", django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), size=None)),
                ("length", models.IntegerField()),
                ("holds_question", models.BooleanField()),
                ("ends_in_question", models.BooleanField()),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="teams.team"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="space",
            constraint=models.UniqueConstraint(fields=("team", "model"), name="one_space_per_model"),
        ),
        migrations.AddConstraint(
            model_name="space",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_active", True)), fields=("team",), name="one_active_space"
            ),
        ),
        migrations.AddIndex(
            model_name="embeddingjob",
            index=models.Index(fields=["space", "is_bulk", "due_at"], name="jobs_in_turn"),
        ),
        migrations.AddConstraint(
            model_name="embeddingjob",
            constraint=models.UniqueConstraint(fields=("memory_id", "space"), name="one_job_per_memory"),
        ),
        migrations.AddIndex(
            model_name="termlist",
            index=models.Index(fields=["team"], include=("length",), name="term_lists_by_team"),
        ),
        # Vectors and token signs stay in their row: every search reads them, and neither compresses.
        migrations.RunSQL(
            "ALTER TABLE index_embedding ALTER vector SET STORAGE MAIN, ALTER token_signs SET STORAGE EXTERNAL,"
            " SET (toast_tuple_target = 8160)",
            migrations.RunSQL.noop,
        ),
    ]
