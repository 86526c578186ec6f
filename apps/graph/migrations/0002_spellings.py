from django.db import migrations, models

import apps.graph.models


class Migration(migrations.Migration):
    dependencies = [
        ("graph", "0001_initial"),
        ("teams", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(models.F("team"), apps.graph.models.Spelling("keys__0"), name="entities_by_spelling"),
        ),
    ]
