import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

# An account that is younger than the token has only taken over the maker's name.
_FIND_MAKERS = """
    WITH RECURSIVE made (id, prefix, team_id, maker_id) AS (
        SELECT token.id, token.prefix, token.team_id, maker.id
        FROM teams_token token
        JOIN auth_user maker ON token.created_by = 'user:' || maker.username AND maker.date_joined <= token.created_at
        UNION
        SELECT token.id, token.prefix, token.team_id, made.maker_id
        FROM teams_token token JOIN made ON token.created_by = 'token:' || made.prefix AND token.team_id = made.team_id
    )
    UPDATE teams_token token SET maker_id = made.maker_id FROM made WHERE made.id = token.id;
    SET CONSTRAINTS ALL IMMEDIATE;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("teams", "0005_single_sign_on"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="token",
            name="maker",
            field=models.ForeignKey(
                blank=True,
                help_text="The person who made it, by hand or with a token of theirs.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.RunSQL(_FIND_MAKERS, migrations.RunSQL.noop),
    ]
