"""Pages say what has happened, and not what was hoped for."""

import re
from pathlib import Path

import pytest
from django.contrib.auth.models import User

from apps.browser.addresses import link
from apps.core.end_users import EndUserReference
from apps.documents.models import Document
from apps.end_users.erasing import erase_end_user
from apps.feedback.records import NewFeedback, set_feedback
from apps.memories.inputs import Rejection
from apps.memories.keys.values import KeyedValue, store_keyed
from apps.memories.models import Action, Memory
from apps.memories.review.promoting import reject
from apps.teams import invitations
from apps.teams.members import MemberReference, MemberRole
from apps.teams.models import AuditEntry, Token
from apps.upkeep.removal import SettingsChange, change_settings, run_upkeep
from tests.browser.test_actions import undo
from tests.browser.test_consequences import fields_in
from tests.reverting.test_pending_work import queue_run
from tests.reverting.test_reverting import count
from tests.support.cast import cast_member, embed_all, listed, remember, reread, tables_holding
from tests.support.documents import ingest
from tests.support.people import text_of
from tests.teams.test_invitations import person


def revert(client, run_id):
    address = link("preview-revert", run_id=run_id)
    form = {"run_id": run_id, "seen": fields_in(client.get(address), "seen"), "back": address}
    return client.post(link("revert"), form, follow=True)


def test_a_reverts_preview_shows_the_value_that_will_return(pat, agent):
    count(agent)
    count(agent, run_id="bad")

    assert "<del>2</del><ins>1</ins>" in text_of(pat.get(link("preview-revert", run_id="bad")))


def test_a_runs_page_says_who_reverted_it_until_that_is_undone(pat, agent):
    count(agent)
    count(agent, run_id="bad")
    remember(agent, "Invented", run_id="bad")

    after = revert(pat, "bad")

    assert "Stays" not in text_of(after)
    assert "Nothing is left to revert" in text_of(after)
    assert "Reverted by user:pat, <time" in text_of(pat.get(link("run", run_id="bad")))
    assert ": 2 memories that it wrote" in text_of(pat.get(link("run", run_id="bad")))
    undo(pat, after)
    assert "Reverted by" not in text_of(pat.get(link("run", run_id="bad")))


def test_a_run_that_was_reverted_while_it_waited_says_so_and_offers_no_retry(pat, agent):
    queue_run(agent)

    revert(pat, "bad")

    page = text_of(pat.get(link("run", run_id="bad")))
    assert "reverted by user:pat on" in page
    assert "Retry" not in page


def test_a_failed_version_says_so_in_its_row_and_can_be_dismissed(pat, curator):
    document = ingest(curator, "prices.csv", "item,price\ntent,90")
    ingest(curator, "prices.csv", "a header,alone")
    assert "It failed." in text_of(pat.get(link("upload-outcome", document.pk)))

    pat.post(link("dismiss-upload", document.pk))

    assert Document.objects.get().state == "ready"
    assert len(listed(curator)) == 1


def test_the_audit_log_gives_an_evictions_reason(pat, admin):
    remember(admin, "A guess", confidence=0.1)
    Memory.objects.update(updated_at="2020-01-01T00:00Z")
    change_settings(admin, SettingsChange(evicts=True))

    run_upkeep(admin)

    assert "Reason: evicted" in text_of(pat.get(link("audit", action="memory.deleted")))


def test_the_audit_log_gives_a_tokens_whole_scope_until_its_end_user_is_erased(pat, admin):
    cast_member("acme", "agent", end_user_id="zebrafish", reviewed_only=True, expires_at="2999-01-01T00:00Z")

    page = text_of(pat.get(link("audit", action="token.created")))

    for detail in ("End user id: zebrafish", "Reviewed only: yes", "Expires at: 2999", "Tags: all"):
        assert detail in page
    erase_end_user(admin, EndUserReference(id="zebrafish"))
    assert tables_holding("zebrafish") == []


def test_a_reset_password_is_credited_to_its_owner(db):
    pat, _ = person("pat"), person("kim", role="curator")
    code = invitations.offer_reset(*pat, MemberReference(username="kim")).code

    invitations.accept(invitations.Acceptance(code=code, password="another long phrase"))

    assert AuditEntry.objects.get(action="member.password_reset").actor == "user:kim"


def test_the_audit_log_can_be_filtered_by_every_action_that_the_code_records(pat):
    source = "".join(file.read_text() for file in (Path(__file__).parents[2] / "apps").rglob("*.py"))
    recorded = {*re.findall(r'audit\.record\(\s*\w+, "([\w.]+)"', source), *(f"memory.{each}" for each in Action)}

    assert recorded - set(re.findall(r'<option value="(.+?)"', text_of(pat.get(link("audit"))))) == set()


def test_expired_tokens_dead_invitations_and_inactive_members_are_marked(pat, agent):
    invitations.invite(*person("sam"), MemberRole(username="lee", role="reader"))
    assert "no longer works" not in text_of(pat.get(link("members")))
    User.objects.filter(username="sam").update(is_active=False)
    Token.objects.update(expires_at="2020-01-01T00:00Z")

    assert ">expired<" in text_of(pat.get(link("tokens")))
    assert ">inactive<" in text_of(pat.get(link("members")))
    assert ">no longer works<" in text_of(pat.get(link("members")))


def test_feedback_counts_and_finds_a_reason_however_it_is_spelled(pat, curator):
    for row_id, reasons in enumerate([["Wrong region"], ["wrong region", "WRONG REGION"], ["wrong region"]]):
        set_feedback(curator, NewFeedback(use_case_id="leads", row_id=str(row_id), status="not_fit", reasons=reasons))

    page = pat.get(link("use-case", use_case_id="leads", status="not_fit", reason="wrong region"))

    assert "wrong region: 3" in text_of(page)
    assert len(page.context["page"].rows) == 3


@pytest.mark.parametrize("status", ["rejected", "superseded"])
def test_what_is_out_of_use_can_be_searched(pat, curator, status):
    reject(curator, Rejection(id=remember(curator, "Refunds are rejected").pk))
    remember(curator, "Refunds are in use", supersedes=remember(curator, "Refunds are superseded").pk)
    embed_all()

    hits = pat.get(link("memories", q="money back", status=status)).context["found"].hits

    assert [hit.memory.content for hit in hits] == [f"Refunds are {status}"]


def test_a_keys_text_value_is_typed_without_quotes(pat, agent):
    key = store_keyed(agent, KeyedValue(key="plan", value="basic", scope="workspace"))
    assert "\nbasic</textarea>" in text_of(pat.get(link("edit-memory", key.pk)))

    pat.post(link("save-memory", key.pk), {"value": "007", "type": "text"})

    assert reread(agent, key).value == "007"
