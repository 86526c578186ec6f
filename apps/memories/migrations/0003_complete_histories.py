from django.db import migrations

from apps.memories.history.version_1 import complete_histories


class Migration(migrations.Migration):
    dependencies = [("memories", "0002_versioned_links")]

    operations = [migrations.RunPython(lambda *_: complete_histories(), migrations.RunPython.noop)]
