from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("graph", "0002_spellings"),
        ("teams", "0003_end_users"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="entity",
            name="one_entity_per_name_and_type",
        ),
        migrations.RemoveIndex(
            model_name="entity",
            name="entities_by_name",
        ),
        migrations.AddField(
            model_name="entity",
            name="end_user",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="Whom it is private to. Blank for the team.",
                max_length=200,
            ),
        ),
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(fields=["team", "end_user", "name"], name="entities_by_name"),
        ),
        migrations.AddConstraint(
            model_name="entity",
            constraint=models.UniqueConstraint(
                models.F("team"),
                models.F("end_user"),
                models.F("keys__0"),
                models.F("stated_type"),
                name="one_entity_per_name_and_type",
            ),
        ),
    ]
