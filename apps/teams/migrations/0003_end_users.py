from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("teams", "0002_invitations"),
    ]

    operations = [
        migrations.AddField(
            model_name="auditentry",
            name="end_user",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="Whom the actor acted for. The entry is erased with them.",
                max_length=200,
            ),
        ),
        migrations.AddField(
            model_name="idempotentrequest",
            name="end_user",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="Whom it is private to. Blank for the team.",
                max_length=200,
            ),
        ),
        migrations.AddField(
            model_name="token",
            name="end_user",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="The one end user that it acts for, if it is bound to one.",
                max_length=200,
            ),
        ),
        migrations.AddIndex(
            model_name="auditentry",
            index=models.Index(
                condition=models.Q(("end_user", ""), _negated=True),
                fields=["team", "end_user"],
                name="audit_by_end_user",
            ),
        ),
    ]
