"""Postings move from a table to a GIN index, which is built while searches and writes go on.

The table stays for the processes of the older version that may still be running. `drop_old_postings` removes it.
"""

from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.operations import AddIndexConcurrently
from django.db import migrations, models


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("index", "0009_keyword_jobs")]

    operations = [
        migrations.RunSQL("DROP INDEX CONCURRENTLY IF EXISTS postings"),  # An interrupted build leaves one behind.
        AddIndexConcurrently(
            "termlist",
            GinIndex(
                models.Func("team", "project_key", "terms", function="posting_keys"), name="postings", fastupdate=False
            ),
        ),
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Posting")]),
    ]
