from typing import Any

from django.db import migrations

from apps.teams.credentials import holds_secret


def mark_secrets(apps: Any, _: Any) -> None:
    memories = apps.get_model("memories", "Memory").objects
    rows = memories.values_list("pk", "content", "value", "metadata", "source", "heading").iterator()
    memories.filter(pk__in=[pk for pk, *said in rows if holds_secret(said)]).update(has_secret=True)


class Migration(migrations.Migration):
    dependencies = [("memories", "0006_learning")]

    operations = [migrations.RunPython(mark_secrets, migrations.RunPython.noop)]
