"""Search on what agents store: notes that get corrected, repeated messages, and chats with an assistant."""

from datetime import timedelta

import pytest
from django.utils import timezone

from apps.memories.keys.values import KeyedValue, store_keyed
from apps.memories.models import Tier
from apps.search.inputs import SearchMode
from tests.support.cast import embed_all, found, remember, remember_all, search

HOTELS = "Hotels near the old town cost more, and a hotel by the river is quieter. Compare each hotel's reviews. "


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def chat(actor, *turns):
    for number, turn in enumerate(turns):
        remember(actor, turn, kind="message", thread="chat", author="assistant" if number % 2 else "user")


@pytest.mark.parametrize("mode", SearchMode)
@pytest.mark.parametrize("copies", [25, 300])
def test_identical_texts_take_one_place(agent, mode, copies):
    why = "The build went red because the lockfile is stale after the upgrade of the linter"
    remember(agent, why)
    messages = remember_all(agent, ["Build is red"] * (copies - 1) + ["build  is RED"], kind="message", thread="ci")
    embed_all()

    hits = search(agent, "build is red", mode=mode, limit=5)

    assert [hit.memory.content.split()[-1].lower() for hit in hits] == ["red", "linter"]
    assert hits[0].memory in messages


def test_of_identical_texts_the_latest_is_given_unless_a_date_is_named(agent):
    older, latest = (remember(agent, "The job failed", kind="message", occurred_at=days_ago(n)) for n in (40, 2))
    embed_all()

    assert [hit.memory for hit in search(agent, "job failure")] == [latest]
    assert [hit.memory for hit in search(agent, "job failure 40 days ago")] == [older]


@pytest.mark.parametrize("is_embedded", [True, False])
def test_the_day_or_year_that_is_named_comes_first(agent, is_embedded):
    work = ["fixed login", "today we did a lot", "wrote docs", "4 days of tests", "tuned search", "met Ann", "shipped"]
    notes = [remember(agent, f"Standup: {each}", occurred_at=days_ago(day)) for day, each in enumerate(work)]
    notes.append(remember(agent, "Standup: planned", occurred_at="2021-06-01T09:00Z"))
    if is_embedded:
        embed_all()

    for when, note in [("today", 0), ("yesterday", 1), ("4 days ago", 4), ("in 2021", -1)]:
        assert search(agent, f"what did we do {when}")[0].memory == notes[note], when


def test_a_named_day_wins_over_a_slightly_better_wording(agent):
    remember(agent, "We deployed the billing service", occurred_at=days_ago(3))
    remember(agent, "Billing service deploy went out", occurred_at=days_ago(4))
    embed_all()

    assert found(agent, "when we deployed the billing service")[0] == "We deployed the billing service"
    assert found(agent, "we deployed the billing service 4 days ago")[0] == "Billing service deploy went out"


def test_long_texts_that_hold_every_word_do_not_bury_a_short_answer(agent):
    remember_all(agent, [f"Tip {number}. Plan the budget of your stay early. {HOTELS * 30}" for number in range(50)])
    remember(agent, "I can spend 90 euros a night on the hotel")
    embed_all()

    assert found(agent, "what is my hotel budget a night")[0] == "I can spend 90 euros a night on the hotel"


@pytest.mark.parametrize("padding", ["", "Pack light and bring good shoes. " * 100], ids=["short", "long"])
def test_the_users_words_lead_unless_the_assistants_are_asked_for(agent, padding):
    asked, answered = "I need a hotel in Lisbon. Which is good?", f"Try Hotel Avenida in Lisbon, by the park. {padding}"
    chat(agent, asked, answered, "Thanks. And a train?", "The night train is cheapest.")
    embed_all()

    assert found(agent, "hotel in Lisbon")[0] == asked
    assert found(agent, "which hotel did you recommend?")[0] == answered


def test_a_preference_is_found_for_a_request_that_it_bears_on(agent):
    remember_all(agent, [f"The flight to Oslo number {number} has free seats" for number in range(12)])
    remember_all(agent, ["I prefer an aisle seat on any flight", "I prefer tea to coffee"])
    embed_all()

    hits = found(agent, "Book me a seat on a flight to Rome")

    assert hits[0] == "I prefer an aisle seat on any flight"
    assert "I prefer tea to coffee" not in hits


@pytest.mark.parametrize("later", ["Cut the pool to 4, Postgres ran out of slots", "The API's pool has 4 connections"])
def test_a_correction_comes_before_what_it_corrects(agent, later):
    remember(agent, "The API's pool has 10 connections", occurred_at=days_ago(40))
    remember(agent, later, occurred_at=days_ago(2))
    remember(agent, "The office has moved to Leeds", occurred_at=days_ago(1))
    embed_all()

    first, second, _ = search(agent, "how many connections does the API's pool have?")

    assert (first.memory.content, second.memory.content) == (later, "The API's pool has 10 connections")
    assert first.score >= second.score


def test_a_later_look_alike_stays_behind_the_answer(agent):
    remember(agent, "The free plan allows 60 requests a minute", occurred_at=days_ago(40))
    remember(agent, "The team plan allows 600 requests a minute", occurred_at=days_ago(2))
    embed_all()

    assert "free" in found(agent, "how many requests does the free plan allow?")[0]


def test_no_correction_leads_in_a_question_about_the_past_or_over_a_curated_memory(curator):
    remember(curator, "The pool has 10 connections", occurred_at=days_ago(40))
    remember(curator, "Cut the pool to 4", occurred_at=days_ago(2))
    remember(curator, "Refunds take five days", occurred_at=days_ago(40), tier=Tier.FACTS)
    remember(curator, "Refunds now take a year", occurred_at=days_ago(2))
    embed_all()

    assert found(curator, "how many connections did the pool have?")[0] == "The pool has 10 connections"
    assert found(curator, "how many days do refunds take?")[0] == "Refunds take five days"


def test_one_key_and_value_in_two_workflows_are_two_hits(agent):
    for workflow_id in ("sales", "support"):
        store_keyed(agent, KeyedValue(key="tone", value="friendly", workflow_id=workflow_id))

    assert found(agent, "tone") == ["tone: friendly"] * 2
