from django.db import migrations, models

# STRICT, so that an end user's memory, which has no team here, gets no postings. The high cost keeps the planner from
# scanning the table. It would also make the planner start parallel workers, which take longer than a whole search.
POSTING_KEYS = """
    CREATE FUNCTION posting_keys(team_id bigint, project_key bigint, terms bigint[]) RETURNS bigint[]
    LANGUAGE sql IMMUTABLE STRICT PARALLEL UNSAFE COST 10000
    RETURN CASE project_key
        WHEN 0 THEN terms
        ELSE ARRAY(SELECT term # key FROM unnest(terms) term, unnest(ARRAY[project_key, -1]) key)
    END
"""
# A search scores term lists in bulk, so a long one stays in its row.
KEEP_LISTS_INLINE = "ALTER TABLE index_termlist SET (toast_tuple_target = 8160)"
# Versions, amounts, tickets and hashes are now found by more terms. Each of them has a digit.
QUEUE_TEXTS_WITH_CODES = """
    INSERT INTO index_keywordjob SELECT id FROM memories_memory WHERE content ~ '[0-9]' OR heading ~ '[0-9]'
"""


class Migration(migrations.Migration):
    dependencies = [("index", "0008_partitions"), ("memories", "0001_initial")]

    operations = [
        migrations.CreateModel("KeywordJob", [("memory_id", models.UUIDField(primary_key=True, serialize=False))]),
        migrations.RunSQL(QUEUE_TEXTS_WITH_CODES),
        migrations.RunSQL(POSTING_KEYS),
        migrations.RunSQL(KEEP_LISTS_INLINE),
        # Last, since searches wait from here until the commit.
        migrations.AddField(
            "termlist",
            "code_count",
            models.IntegerField(db_default=0, help_text="How many of the last terms are other forms of a code."),
        ),
    ]
