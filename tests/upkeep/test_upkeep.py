from datetime import timedelta

from django.utils import timezone

from apps.context.inputs import ContextRequest
from apps.context.models import Receipt
from apps.context.recalling import build_context
from apps.core.paging import Paging
from apps.memories.inputs import MemoryFilter
from apps.memories.keys.values import KeyedValue, KeyReference, recall, store_keyed
from apps.memories.models import Memory, Tier
from apps.memories.reading import Order, list_memories
from apps.memories.stats import access
from apps.runs.models import Run
from apps.upkeep.removal import SettingsChange, UpkeepReport, change_settings, preview_upkeep, tidy_every_team
from tests.support.cast import listed, remember, tables_holding
from tests.support.documents import ingest
from tests.support.runs import report


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def test_expired_memories_are_removed_but_not_by_a_dry_run(admin):
    remember(admin, "The zebrafish sale", expires_at=days_ago(1))
    remember(admin, "Still on", expires_at=days_ago(-1))

    assert preview_upkeep(admin, SettingsChange()) == UpkeepReport(
        expired=1, evicted=0, runs=0, receipts=0, audit_entries=0
    )
    assert tables_holding("zebrafish")
    tidy_every_team()

    assert (tables_holding("zebrafish"), listed(admin)) == ([], ["Still on"])


def test_eviction_is_off_until_turned_on_and_takes_only_idle_doubtful_proposals(admin, outsider):
    for actor in (admin, outsider):
        remember(actor, "Doubtful", confidence=0.2)
    remember(admin, "Confident", confidence=0.9)
    remember(admin, "Curated", confidence=0.2, tier=Tier.FACTS)
    used = remember(admin, "Used", confidence=0.2)
    ingest(admin, "a.txt", "Document")
    Memory.objects.update(updated_at=days_ago(100))
    Memory.objects.filter(pk=used.pk).update(last_accessed_at=days_ago(1))
    remember(admin, "Fresh", confidence=0.2)

    assert preview_upkeep(admin, SettingsChange(evicts=True)).evicted == 1
    tidy_every_team()
    assert "Doubtful" in listed(admin)

    change_settings(admin, SettingsChange(evicts=True, evict_below_confidence=0.85))
    tidy_every_team()
    assert sorted(listed(admin)) == ["Confident", "Curated", "Document", "Fresh", "Used"]
    assert listed(outsider) == ["Doubtful"]


def test_runs_and_receipts_go_after_their_retention_and_lessons_stay(admin):
    report(admin, "old", "failed", agent_id="scout")
    build_context(admin, ContextRequest(task="Anything", agent_id="scout", run_id="next"))
    for model in (Run, Receipt):
        assert model.objects.update(created_at=days_ago(91)) == 1
    report(admin, "new")

    tidy_every_team()

    assert ([run.run_id for run in Run.objects.all()], Receipt.objects.count(), len(listed(admin))) == (["new"], 0, 1)


def test_importance_orders_a_list_by_confidence_use_and_age(agent):
    traits = {"Used": (0.8, 20, 0), "Sure": (1, 0, 0), "Plain": (0.8, 0, 0), "Old": (0.8, 0, 90), "Doubtful": (0, 0, 0)}
    for content, (confidence, uses, age) in reversed(traits.items()):
        memory = remember(agent, content, confidence=confidence)
        Memory.objects.filter(pk=memory.pk).update(access_count=uses, is_used=bool(uses), updated_at=days_ago(age))

    first = list_memories(agent, MemoryFilter(needs_review=True), Paging(first=2), Order.IMPORTANCE)
    rest = list_memories(agent, MemoryFilter(needs_review=True), Paging(after=first.end_cursor), Order.IMPORTANCE)

    assert [(each.content, round(each.importance, 2)) for each in first.rows + rest.rows] == [
        ("Used", 0.72),
        ("Sure", 0.5),
        ("Plain", 0.4),
        ("Old", 0.2),
        ("Doubtful", 0),
    ]


def test_a_key_that_is_recalled_is_not_evicted_as_unused(admin, monkeypatch):
    monkeypatch.setattr(access, "send", lambda task, counts: access.add_accesses(counts))
    for key in ("read", "unread"):
        store_keyed(admin, KeyedValue(key=key, value=1, scope="workspace", confidence=0.1))
    Memory.objects.update(updated_at=days_ago(100))
    change_settings(admin, SettingsChange(evicts=True))

    recall(admin, KeyReference(key="read", scope="workspace"))
    access._flush()
    tidy_every_team()

    assert listed(admin) == ["read: 1"]
