from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("index", "0002_space_recipe"),
    ]

    operations = [
        migrations.AddField(
            model_name="embedding",
            name="token_starts",
            field=models.BinaryField(db_default=b"", help_text="Where each of those begins in the text, if known."),
        ),
    ]
