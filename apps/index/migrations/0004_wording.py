from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.functions import Random

from apps.index.wording import wording_of

BATCH = 2000
SAVE = """
    UPDATE index_termlist list
    SET (digest, sets_a_rule, is_personal, tells_of_change) = (new.digest, new.rule, new.personal, new.change)
    FROM unnest(%s::uuid[], %s::bigint[], %s::bool[], %s::bool[], %s::bool[]) AS new(id, digest, rule, personal, change)
    WHERE list.memory_id = new.id
"""


def read_wording(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    memories = apps.get_model("memories", "Memory").objects.order_by("pk").only("team_id", "heading", "content")
    batch = list(memories[:BATCH])
    while batch:
        rows = []
        for memory in batch:
            wording = wording_of(memory.team_id, f"{memory.heading}\n{memory.content}".lstrip())
            rows.append((memory.pk, wording.digest, wording.sets_a_rule, wording.is_personal, wording.tells_of_change))
        editor.execute(SAVE, [list(column) for column in zip(*rows, strict=True)])
        batch = list(memories.filter(pk__gt=batch[-1].pk)[:BATCH])


class Migration(migrations.Migration):
    dependencies = [
        ("index", "0003_token_starts"),
        ("memories", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="termlist",
            name="digest",
            field=models.BigIntegerField(
                db_default=Random() * 2**62, help_text="Equal for texts that differ only in case and spacing."
            ),
        ),
        migrations.AddField(
            model_name="termlist",
            name="sets_a_rule",
            field=models.BooleanField(db_default=False, help_text="It is worded as a rule or a preference."),
        ),
        migrations.AddField(
            model_name="termlist",
            name="tells_of_change",
            field=models.BooleanField(db_default=False, help_text="It has a word such as 'now' or 'moved'."),
        ),
        migrations.AddField(
            model_name="termlist",
            name="is_personal",
            field=models.BooleanField(db_default=False, help_text="It speaks in the first person."),
        ),
        migrations.AddIndex(
            model_name="termlist",
            index=models.Index(
                condition=models.Q(("sets_a_rule", True)), fields=["team", "memory_id"], name="rules_by_team"
            ),
        ),
        migrations.RunPython(read_wording, migrations.RunPython.noop),
    ]
