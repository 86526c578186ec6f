import re
from datetime import timedelta
from html import unescape

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from apps.backoffice.site import site
from apps.memories.models import Memory
from apps.runs.models import Run
from apps.teams.logins import actors_of
from apps.teams.models import AuditEntry
from apps.upkeep.removal import SettingsChange, change_settings, read_settings
from tests.isolation.world import MARKER, build_world
from tests.support.cast import edit, found, remember, reread, tables_holding
from tests.support.graph import facts_of, state
from tests.support.people import logged_in, text_of
from tests.support.runs import report

MEMORIES = "/admin/memories/memory/"


def address_of(model, view, *arguments):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}", args=arguments)


def act(client, action, *rows, address=MEMORIES, **fields):
    return client.post(address, {"action": action, "_selected_action": [row.pk for row in rows], **fields}, follow=True)


def test_every_model_with_a_simple_key_and_a_team_is_there():
    ours = {model for model in apps.get_models() if model.__module__.startswith("apps.")}

    assert {model.__name__ for model in ours - set(site._registry)} == {"KeywordJob", "Embedding"}


def test_a_superuser_opens_every_list_and_row_and_other_staff_none_of_anothers(admin):
    build_world(admin)
    root, other = logged_in("root", "ops", "admin", superuser=True), logged_in("kim", "globex", "admin", staff=True)

    for model in site._registry:
        assert root.get(address_of(model, "changelist"), {"q": "launch"}).status_code == 200, model
        assert MARKER not in text_of(other.get(address_of(model, "changelist"))).lower(), model
        shown = model.objects.filter(end_user="") if hasattr(model, "end_user") else model.objects
        if row := shown.order_by("pk").first():
            assert root.get(address_of(model, "change", row.pk)).status_code == 200, model
            assert other.get(address_of(model, "change", row.pk)).status_code in (302, 403), model


def test_an_edit_is_a_revision_that_is_audited_and_indexed(pat, agent):
    memory = remember(agent, "Refunds take 5 days")
    form = {
        "content": "Invoices take 9 days",
        "tags": "Billing",
        "metadata": "{}",
        "confidence": 1,
        "expected_revision": 1,
    }

    assert pat.post(f"{MEMORIES}{memory.pk}/change/", form).status_code == 302

    assert found(agent, "invoices", mode="keyword") == ["Invoices take 9 days"]
    assert (reread(agent, memory).revision, reread(agent, memory).tags) == (2, ["billing"])
    assert AuditEntry.objects.get(action="memory.edited").actor == "user:pat"
    stale = text_of(pat.post(f"{MEMORIES}{memory.pk}/change/", form | {"content": "Typed with care"}))
    assert "now at revision 2" in stale
    assert "Typed with care" in stale


def test_the_actions_go_through_the_core(pat, agent):
    good, bad, changed = (remember(agent, text) for text in ("Good", "Bad", "Changed"))
    edit(agent, changed, content="Changed since")

    act(pat, "promote", good, changed, tier="canonical", **{f"revision-{changed.pk}": 1})
    act(pat, "reject", bad)
    act(pat, "retag", good, tags="A, b")
    act(pat, "re_embed", good)

    assert (reread(agent, good).tier, reread(agent, good).tags) == ("canonical", ["a", "b"])
    assert (reread(agent, bad).status, reread(agent, changed).tier) == ("rejected", "proposed")
    assert AuditEntry.objects.filter(actor="user:pat").count() == 4


def test_entities_are_merged_into_the_one_with_the_most_facts(pat, agent):
    big, _, small = (
        state(agent, name, "makes", thing) for name, thing in [("IBM", "Db2"), ("IBM", "AIX"), ("Big Blue", "Z")]
    )

    act(pat, "merge", big.source, small.source, address="/admin/graph/entity/")

    assert len(facts_of(agent, "Big Blue")) == 3


def test_a_deletion_leaves_the_text_in_no_table(pat, agent):
    one, two = remember(agent, "A zebrafish"), remember(agent, "Another zebrafish")

    pat.post(f"{MEMORIES}{one.pk}/delete/", {"post": "yes"})
    act(pat, "delete_selected", two, post="yes")

    assert tables_holding("zebrafish") == []


def test_staff_have_their_role_in_the_team(agent):
    memory, reader = remember(agent, "Refunds take 5 days"), logged_in("kim", "acme", "reader", staff=True)

    act(reader, "promote", memory, tier="facts")

    assert reread(agent, memory).tier == "proposed"
    assert reader.get(f"{MEMORIES}{memory.pk}/change/").status_code == 200
    assert reader.post(f"{MEMORIES}{memory.pk}/delete/", {"post": "yes"}).status_code == 403
    assert reader.get("/admin/teams/token/").status_code == 403


def test_of_two_runs_with_one_id_the_chosen_one_is_deleted(pat, brand_a, brand_b):
    first, second = (report(writer, run_id="nightly") for writer in (brand_a, brand_b))

    act(pat, "delete_selected", second, address=address_of(Run, "changelist"), post="yes")

    assert list(Run.objects.all()) == [first]


def test_upkeep_that_would_delete_more_is_not_saved_unseen(pat, admin, agent):
    settings = change_settings(admin, SettingsChange(evict_after_days=1))
    remember(agent, "A stale guess", confidence=0.1)
    Memory.objects.update(updated_at="2020-01-01T00:00Z")
    form = {"evicts": "on", "evict_after_days": 1, "evict_below_confidence": 0.5, "run_retention_days": 90}

    page = pat.post(address_of(type(settings), "change", settings.pk), form | {"expired_curated_days": 30})

    assert "That would delete 1 more memories" in text_of(page)
    assert not read_settings(admin).evicts


def test_a_row_that_was_not_shown_ends_nothing(pat, agent, curator):
    rule = remember(curator, "Never on Fridays", tier="canonical")

    page = act(pat, "promote", remember(agent, "Any day will do", supersedes=rule.id), tier="facts")

    assert "Left 1 alone" in text_of(page)
    assert "Promoting it will end: Never on Fridays" in text_of(page)


@pytest.mark.parametrize(("shortened", "sort"), [("run_retention_days", "runs"), ("audit_retention_days", "audit")])
def test_a_shorter_retention_is_not_saved_unseen(pat, admin, agent, shortened, sort):
    settings = change_settings(admin, SettingsChange(run_retention_days=90))
    report(agent)
    for model in (Run, AuditEntry):
        model.objects.update(created_at=timezone.now() - timedelta(days=60))
    form = {"evict_after_days": 90, "evict_below_confidence": 0.5, "run_retention_days": 90, "expired_curated_days": 30}

    page = pat.post(address_of(type(settings), "change", settings.pk), form | {shortened: 40})

    assert f" more {sort}" in text_of(page)
    assert getattr(read_settings(admin), shortened) != 40


def test_a_team_that_is_added_can_be_given_its_first_admin(db):
    root = logged_in("root", "ops", "admin", superuser=True)
    kim = User.objects.create(username="kim")

    added = text_of(root.post("/admin/teams/team/add/", {"name": "new"}, follow=True))
    address = unescape(re.search(r'href="([^"]+)">Give it its first admin', added)[1])
    root.post(address, {**root.get(address).context["adminform"].form.initial, "user": kim.pk})

    assert [(team.name, actor.role) for team, actor in actors_of(kim).items()] == [("new", "admin")]


def test_only_a_superuser_adds_a_member_in_the_admin(pat):
    assert pat.get("/admin/teams/membership/add/").status_code == 403
