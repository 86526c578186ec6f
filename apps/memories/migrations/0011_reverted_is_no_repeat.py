from django.db import migrations

RELEASE_FINGERPRINTS = """
    UPDATE memories_memory SET fingerprint = NULL
    WHERE status = 'rejected' AND rejection_reason = 'Reverted with its writer''s other changes.'
"""


class Migration(migrations.Migration):
    dependencies = [
        ("memories", "0010_asked_at"),
    ]

    operations = [
        migrations.RunSQL(RELEASE_FINGERPRINTS, migrations.RunSQL.noop),
    ]
