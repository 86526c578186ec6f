"""What goes with a decision is shown beforehand, and then is what happens."""

import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.browser.addresses import link
from apps.documents.models import Document
from apps.memories.inputs import Pinning
from apps.memories.keys.values import KeyedValue, store_keyed
from apps.memories.models import Memory
from apps.memories.review.flagging import NewFlag, flag_memory
from apps.memories.review.promoting import pin
from tests.browser.test_actions import seen, undo
from tests.support.cast import embed_all, listed, remember, reread
from tests.support.documents import finish, ingest
from tests.support.graph import facts_of, state
from tests.support.learning import finding, hand_over, learned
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


def ask_to_delete(client, *memories, **query):
    query["id"] = [memory.pk for memory in memories]
    question = client.get(link("confirm-deletion", **query))

    def confirm(**form):
        return client.post(link("delete-memories", **query), {"seen": fields_in(question, "seen"), **form})

    return text_of(question), confirm


def test_deleting_a_message_lists_what_was_learned_from_it(pat, agent, llm):
    llm.reply = lambda data: {"findings": [finding("Ann lives in Lisbon")]}
    learned(agent, hand_over(agent, "Ann has told me that she lives in Lisbon"))

    question, confirm = ask_to_delete(pat, Memory.objects.get(kind="message"))

    assert "Delete 1 memory, and 1 more that rests on it?" in question
    assert "Ann lives in Lisbon" in question
    confirm()
    assert listed(agent) == []


def test_a_deletion_is_refused_if_more_would_go_than_was_shown(pat, agent, llm):
    llm.reply = lambda data: {"findings": [finding("Ann lives in Lisbon")]}
    learning = hand_over(agent, "Ann has told me that she lives in Lisbon")
    _, confirm = ask_to_delete(pat, Memory.objects.get(kind="message"))
    learned(agent, learning)

    assert confirm().status_code == 409


def test_deleting_all_of_a_documents_chunks_names_the_document(pat, agent):
    chunks = ingest(agent, "terms.md", "# One\nFirst\n# Two\nSecond").chunks()

    assert "so it goes too:</b> terms.md" in ask_to_delete(pat, *chunks)[0]
    assert "goes too" not in ask_to_delete(pat, chunks[0])[0]


@pytest.mark.parametrize("brings_back", [True, False])
def test_deleting_a_replacement_offers_the_older_memory_back(pat, curator, rule, brings_back):
    newer = remember(curator, "Refunds take 3 days", tier="facts", supersedes=rule.pk)
    question, confirm = ask_to_delete(pat, newer)
    assert f'name="bring_back" value="{rule.pk}"' in question

    confirm(bring_back=[rule.pk] * brings_back)

    assert listed(curator, is_pinned=True) == ["Refunds take 5 days"] * brings_back
    assert str(newer.pk) not in text_of(pat.get(link("memory", rule.pk)))


def test_cancelling_or_finishing_a_deletion_keeps_the_filters(pat, agent):
    memory = remember(agent, "Refunds take 5 days", tags=["old"])
    [filters] = fields_in(pat.get(link("memories", tag="old", q="refunds")), "filters")

    question, confirm = ask_to_delete(pat, memory, filters=unescape(filters))

    assert 'href="/memory?tag=old&amp;q=refunds' in question
    assert confirm()["Location"].startswith("/memory?tag=old&q=refunds")


def test_a_merge_says_which_fact_it_will_end_and_the_absorbed_name_still_finds_the_entity(pat, agent):
    older = state(agent, "Big Blue", "led_by", "Ann", exclusive=True, valid_at="2020-01-01T00:00Z")
    newer = state(agent, "IBM", "led_by", "Bob", exclusive=True)
    address, form = link("merge-entity", older.source_id), {"into": newer.source_id}

    question = pat.post(address, form)
    assert "This will end" in text_of(question)
    assert facts_of(agent, "Big Blue") == ["led by Ann"]
    pat.post(address, form | {"confirmed": fields_in(question, "confirmed")})

    assert facts_of(agent, "Big Blue") == ["led by Bob"]
    assert "also Big Blue" in text_of(pat.get(link("graph", q="big blue")))


def send_file(client, address, text, field="files", name="terms.txt", **form):
    return client.post(
        address, {field: SimpleUploadedFile(name, text.encode()), **form}, headers={"HX-Request": "true"}
    )


@pytest.mark.parametrize(("is_a_version", "texts"), [(True, ["New terms"]), (False, ["New terms", "Old terms"])])
def test_a_file_with_the_name_of_a_tagged_document_asks_which_is_meant(pat, curator, is_a_version, texts):
    ingest(curator, "terms.txt", "Old terms", tags=["eu"])

    answers = re.findall(r'data-replaces="(.+?)"', text_of(send_file(pat, link("upload"), "New terms")))
    assert Document.objects.count() == 1
    send_file(pat, link("upload"), "New terms", replaces=answers[0 if is_a_version else 1])
    finish()

    assert sorted(listed(curator)) == texts


def test_a_documents_page_takes_a_new_version_under_any_name_of_its_format(pat, curator):
    document = ingest(curator, "terms.txt", "Old terms", tags=["eu"], tier="facts")
    address = link("upload-version", document.pk)

    refusal = send_file(pat, address, "a,b", field="file", name="terms.csv")
    send_file(pat, address, "New terms", field="file", name="terms (2).txt")
    finish()

    assert "must also be" in text_of(refusal)
    assert listed(curator, tags=["eu"], tiers=["facts"]) == listed(curator) == ["New terms"]


def test_a_key_and_a_fact_are_not_offered_for_replacement_by_a_note(pat, agent, curator):
    store_keyed(
        curator, KeyedValue(key="printer", value="The printer is on floor two", scope="workspace", tier="facts")
    )
    state(curator, "The printer", "is_on", "Floor two", "The printer is on floor two", tier="facts")
    remember(agent, "The printer is on floor three")
    embed_all()

    page = pat.get(link("review"))

    assert len(page.context["trusted"]) == 2
    assert "Replace" not in text_of(page)


def test_a_pin_that_would_reach_fewer_contexts_is_pointed_out(pat, agent, curator):
    pinned = pin(curator, Pinning(id=remember(curator, "Never paste passwords", tier="canonical").pk))
    remember(agent, "Never paste passwords or PINs", tags=["support"], supersedes=pinned.pk)

    assert "contexts that ask for others will not" in text_of(pat.get(link("review")))
