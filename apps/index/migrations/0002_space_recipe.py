from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("index", "0001_initial"),
        ("teams", "0001_initial"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="space",
            name="one_space_per_model",
        ),
        migrations.AddField(
            model_name="space",
            name="recipe",
            field=models.JSONField(
                blank=True, default=dict, help_text="Its pooling, prefixes and window, where not plain."
            ),
        ),
        migrations.AddConstraint(
            model_name="space",
            constraint=models.UniqueConstraint(fields=("team", "model", "recipe"), name="one_space_per_recipe"),
        ),
    ]
