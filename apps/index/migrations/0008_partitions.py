import django.db.models.deletion
from django.db import migrations, models

_HELP = "Its partition; 0 for what is team-wide."


class Migration(migrations.Migration):
    dependencies = [("index", "0007_constraints_are_rules")]

    operations = [
        migrations.AddField("termlist", "project_key", models.BigIntegerField(db_default=0, help_text=_HELP)),
        migrations.AddField("embedding", "project_key", models.BigIntegerField(db_default=0, help_text=_HELP)),
        migrations.AddIndex(
            "termlist", models.Index(fields=["team", "project_key"], include=["length"], name="term_lists_by_partition")
        ),
        migrations.RemoveIndex("termlist", "term_lists_by_team"),
        migrations.AddIndex(
            "embedding", models.Index(fields=["space", "is_private", "project_key"], name="embeddings_by_partition")
        ),
        migrations.RemoveIndex("embedding", "embeddings_by_space"),
        migrations.DeleteModel("corpus"),
        migrations.CreateModel(
            "Corpus",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("project_key", models.BigIntegerField()),
                ("size", models.IntegerField()),
                ("average_length", models.FloatField()),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="teams.team"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "corpora",
                "constraints": [
                    models.UniqueConstraint(fields=("team", "project_key"), name="one_corpus_per_partition")
                ],
            },
        ),
        # A worker then counts each large team again.
        migrations.RunSQL("DELETE FROM index_commonterm; UPDATE index_space SET needs_tuning = true"),
    ]
