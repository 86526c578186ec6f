from datetime import timedelta

from django.utils import timezone

from apps.memories.models import Tier
from apps.teams.models import AuditEntry
from apps.upkeep.removal import SettingsChange, change_settings, run_upkeep
from tests.support.cast import edit, graphql, listed, remember

CONFIGURE = "mutation($input: UpkeepSettingsInput!) { configureUpkeep(input: $input) { auditRetentionDays } }"


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def test_an_expired_curated_memory_can_be_brought_back_for_thirty_days(admin):
    lately = remember(admin, "Lately", tier=Tier.FACTS, expires_at=days_ago(29))
    remember(admin, "Long ago", tier=Tier.FACTS, expires_at=days_ago(31))
    remember(admin, "A proposal", expires_at=days_ago(1))

    assert run_upkeep(admin).expired == 2
    edit(admin, lately, expires_at=None)
    assert listed(admin) == ["Lately"]

    change_settings(admin, SettingsChange(expired_curated_days=0))
    edit(admin, lately, expires_at=days_ago(0))
    assert run_upkeep(admin).expired == 1


def test_the_audit_log_is_kept_until_an_admin_sets_a_retention(admin, outsider):
    AuditEntry.objects.update(created_at=days_ago(4000))
    assert run_upkeep(admin).audit_entries == 0

    graphql(admin, CONFIGURE, input={"auditRetentionDays": 365})
    assert graphql(admin, CONFIGURE, input={"evicts": False}) == {"auditRetentionDays": 365}
    assert run_upkeep(admin).audit_entries == 1

    assert AuditEntry.objects.filter(team=outsider.team_id).exists()
    assert graphql(admin, CONFIGURE, input={"auditRetentionDays": None}) == {"auditRetentionDays": None}
