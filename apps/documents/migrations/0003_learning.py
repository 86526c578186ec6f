from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("documents", "0002_end_users"),
    ]

    operations = [
        migrations.AddField(
            model_name="upload",
            name="writer_reviewed_only",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
