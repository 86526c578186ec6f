"""An allergy, a fear or a thing that someone avoids now counts as a rule, so the stored texts are read again."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from apps.index.wording import wording_of

BATCH = 2000


def find_rules(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    memories = apps.get_model("memories", "Memory").objects.order_by("pk").only("team_id", "heading", "content")
    term_lists = apps.get_model("index", "TermList").objects.filter(sets_a_rule=False)
    batch = list(memories[:BATCH])
    while batch:
        rules = [each.pk for each in batch if wording_of(each.team_id, f"{each.heading}\n{each.content}").sets_a_rule]
        term_lists.filter(memory_id__in=rules).update(sets_a_rule=True)
        batch = list(memories.filter(pk__gt=batch[-1].pk)[:BATCH])


class Migration(migrations.Migration):
    atomic = False  # Each batch stands alone, and reading a text twice does no harm.

    dependencies = [
        ("index", "0006_job_size"),
    ]

    operations = [
        migrations.RunPython(find_rules, migrations.RunPython.noop),
    ]
