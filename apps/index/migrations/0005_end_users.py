import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("index", "0004_wording"),
        ("teams", "0003_end_users"),
    ]

    operations = [
        migrations.AddField(
            model_name="embedding",
            name="is_private",
            field=models.BooleanField(db_default=False, help_text="It is of an end user's memory."),
        ),
        migrations.AlterField(
            model_name="embedding",
            name="space",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="embeddings", to="index.space"
            ),
        ),
        migrations.AlterField(
            model_name="termlist",
            name="team",
            field=models.ForeignKey(
                db_index=False,
                help_text="Unset for an end user's memory.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="teams.team",
            ),
        ),
        migrations.AddIndex(
            model_name="embedding",
            index=models.Index(fields=["space", "is_private"], name="embeddings_by_space"),
        ),
        # A worker then builds each large team's HNSW index anew, without end users' vectors.
        migrations.RunSQL("UPDATE index_space SET needs_tuning = true", migrations.RunSQL.noop),
    ]
