"""What goes with a decision is shown beforehand, and then is what happens."""

import re

import pytest

from apps.browser.addresses import link
from apps.memories.inputs import Pinning
from apps.memories.review.flagging import NewFlag, flag_memory
from apps.memories.review.promoting import pin
from tests.browser.test_actions import seen, undo
from tests.support.cast import embed_all, listed, remember, reread
from tests.support.people import text_of


def fields_in(page, name):
    return re.findall(rf'name="{name}" value="([^"]*)"', text_of(page))


@pytest.fixture
def rule(curator):
    memory = remember(curator, "Refunds take 5 days", tier="canonical", tags=["billing", "eu"])
    return pin(curator, Pinning(id=memory.pk))


def test_a_replacement_takes_over_the_tags_and_the_pin_and_an_undo_gives_them_back(pat, agent, rule):
    newer = remember(agent, "Refunds take 3 days")
    embed_all()
    shown = pat.get(link("review"))
    assert [each.partition(" ")[2] for each in fields_in(shown, "handed_over")] == ["pin", "tag:billing", "tag:eu"]

    page = pat.post(link("decide"), {"seen": seen(newer), "verdict": f"canonical {seen(rule)}"}, follow=True)

    assert reread(agent, newer).tags == ["billing", "eu"]
    assert reread(agent, newer).is_pinned
    undo(pat, page)
    assert listed(agent, is_pinned=True) == listed(agent, tags=["eu"]) == ["Refunds take 5 days"]


def test_what_is_unticked_is_not_taken_over(pat, agent, rule):
    newer = remember(agent, "Refunds take 3 days", supersedes=rule.pk, tags=["draft"])
    offered = fields_in(pat.get(link("review")), "offered")[:3]
    form = {"offered": offered, "handed_over": offered[1:2], "new_tags": "Shop"}

    pat.post(link("decide"), {"seen": seen(newer), "verdict": "facts", **form})

    assert reread(agent, newer).tags == ["billing", "shop"]
    assert not reread(agent, newer).is_pinned


def test_an_expiry_that_would_leave_neither_is_shown_and_can_be_lifted(pat, agent, rule):
    newer = remember(agent, "Refunds take 3 days", expires_at="2999-01-01T00:00Z")
    embed_all()
    shown = text_of(pat.get(link("review")))
    assert "It expires on 1 Jan 2999" in shown
    assert "neither is found" in shown

    pat.post(link("decide"), {"seen": seen(newer), "verdict": f"facts {seen(rule)}", "lifts_expiry": "true"})

    assert reread(agent, newer).expires_at is None


def test_a_message_is_not_offered_for_replacement(pat, agent):
    message = remember(agent, "Refunds take 5 days", kind="message", thread="chat")
    newer = remember(agent, "Refunds take 3 days")
    embed_all()
    shown = text_of(pat.get(link("review")))
    assert "Refunds take 5 days" in shown
    assert "Replace" not in shown

    pat.post(link("decide"), {"seen": seen(newer), "verdict": f"facts {seen(message)}"})

    assert reread(agent, message).status == "active"


def test_a_trusted_memory_among_the_ticked_rows_is_named_before_it_is_rejected(pat, agent, rule):
    flagged = flag_memory(agent, NewFlag(id=rule.pk, flag="wrong"))
    form = {"seen": [seen(flagged), seen(remember(agent, "A guess"))], "verdict": "reject"}

    question = pat.post(link("decide"), form)

    assert "Reject 1 trusted memory?" in text_of(question)
    assert len(listed(agent)) == 2
    pat.post(link("decide"), form | {"confirmed": fields_in(question, "confirmed")})
    assert listed(agent) == []


def test_one_decision_settles_a_group_replaces_the_trusted_memory_and_opens_the_next(pat, agent, rule):
    waiting = remember(agent, "The canteen has soup")
    folded, kept = remember(agent, "Note: refunds take 3 days", tags=["us"]), remember(agent, "Refunds take 3 days")
    form = {"seen": seen(kept), "verdict": f"canonical {seen(rule)} group", "twin": seen(folded)}

    response = pat.post(link("decide"), form | {"next": f"{folded.pk} {waiting.pk}"})

    assert str(waiting.pk) in response["Location"]
    assert listed(agent) == ["Refunds take 3 days", "The canteen has soup"]
    assert reread(agent, kept).tags == ["billing", "eu", "us"]
