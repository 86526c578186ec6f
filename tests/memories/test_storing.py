from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from apps.core.actor import Role
from apps.core.errors import Forbidden, Invalid, LimitExceeded, NotFound
from apps.core.ids import new_id
from apps.memories.inputs import NewMemories, Rejection
from apps.memories.models import IndexState, Memory, Tier
from apps.memories.review.promoting import reject
from apps.memories.writing.storing import store_memories
from tests.support.cast import at_once, cast_member, found, listed, remember, remember_all, reread, store


def test_anyones_write_is_a_proposal_signed_by_the_server(curator):
    memory = remember(curator, "Refunds take 5 days")

    assert (memory.tier, memory.kind, memory.revision) == (Tier.PROPOSED, "observation", 1)
    assert memory.proposed_by == f"token:{curator.token}"


def test_a_memory_is_found_by_keyword_before_it_is_embedded(agent):
    memory = remember(agent, "Refunds take 5 days")

    assert memory.index_state == IndexState.PENDING
    assert found(agent, "refund") == ["Refunds take 5 days"]


def test_only_a_curator_writes_a_curated_tier(agent, curator):
    with pytest.raises(Forbidden):
        remember(agent, "Refunds take 5 days", tier=Tier.FACTS)

    assert remember(curator, "Refunds take 5 days", tier=Tier.FACTS).tier == Tier.FACTS


def test_a_reader_writes_nothing(reader):
    with pytest.raises(Forbidden):
        remember(reader, "Refunds take 5 days")

    assert listed(reader) == []


def test_a_bound_token_writes_only_as_its_agent(db):
    bound = cast_member("acme", Role.AGENT, agent_id="scout")

    memory = remember(bound, "Refunds take 5 days")
    with pytest.raises(Forbidden):
        remember(bound, "Refunds take 9 days", agent_id="other")

    assert (memory.agent_id, memory.proposed_by) == ("scout", "agent:scout")


def test_a_batch_is_stored_whole_or_not_at_all(agent):
    with pytest.raises(NotFound):
        store_memories(agent, NewMemories(inputs=[{"content": "One"}, {"content": "Two", "supersedes": new_id()}]))

    assert listed(agent) == []


def test_a_batch_answers_in_order_and_folds_its_own_repeats(agent):
    results = store_memories(agent, NewMemories(inputs=[{"content": text} for text in ["b", "a", "B"]]))

    assert [(each.memory.content, each.created) for each in results] == [("b", True), ("a", True), ("b", False)]


def test_a_batch_costs_the_same_queries_at_any_size(agent, django_assert_max_num_queries):
    remember(agent, "First")
    with django_assert_max_num_queries(14):
        remember_all(agent, [f"Note {number}" for number in range(200)])


def test_the_owners_repeat_replaces_the_confidence_and_counts_as_a_use(agent):
    first = remember(agent, "Refunds take 5 days", confidence=0.5, tags=["Billing"])

    again = store(agent, "  refunds TAKE\n5 days", confidence=0.9, tags=["billing"])

    assert not again.created
    kept = reread(agent, first)
    assert (kept.content, kept.confidence, kept.access_count) == ("Refunds take 5 days", 0.9, 1)


def test_anothers_repeat_changes_nothing(agent, teammate):
    first = remember(agent, "Refunds take 5 days", confidence=0.5)

    again = store(teammate, "Refunds take 5 days", confidence=1)

    assert (again.created, again.memory.id) == (False, first.id)
    assert (reread(agent, first).confidence, reread(agent, first).access_count) == (0.5, 0)


@pytest.mark.parametrize("difference", [{"kind": "fact"}, {"tags": ["billing"]}, {"agent_id": "scout"}])
def test_the_same_text_with_another_kind_tag_or_agent_is_another_memory(agent, difference):
    remember(agent, "Refunds take 5 days")

    assert store(agent, "Refunds take 5 days", **difference).created


def test_messages_are_never_folded(agent):
    remember_all(agent, ["Yes", "Yes"], kind="message")

    assert listed(agent) == ["Yes", "Yes"]


def test_a_repeat_of_a_rejected_memory_stays_rejected(agent, curator):
    reject(curator, Rejection(id=remember(agent, "Refunds take 50 days").id))

    assert not store(agent, "Refunds take 50 days").created
    assert found(agent, "refunds") == []


def test_an_expired_memory_is_out_of_search_and_can_be_stored_anew(agent):
    remember(agent, "The sale is on", expires_at=timezone.now() - timedelta(seconds=1))

    assert found(agent, "sale") == listed(agent) == []
    assert store(agent, "The sale is on").created


@pytest.mark.django_db(transaction=True)
def test_twenty_identical_writes_at_once_make_one_memory(agent):
    results = at_once(20, lambda _: store(agent, "Refunds take 5 days"))

    assert {each.memory.id for each in results} == {Memory.objects.get().id}
    assert sum(each.created for each in results) == 1


@pytest.mark.django_db(transaction=True)
def test_overlapping_batches_in_any_order_all_succeed(agent):
    texts = [f"Note {number}" for number in range(40)]

    at_once(6, lambda number: remember_all(agent, texts[:: -1 if number % 2 else 1]))

    assert sorted(listed(agent)) == sorted(texts)


def test_a_back_dated_write_keeps_its_date_for_order_and_filters(agent):
    remember(agent, "Today")
    old = remember(agent, "Long ago", occurred_at="2023-05-08T13:56:00")

    assert old.occurred_at == datetime(2023, 5, 8, 13, 56, tzinfo=UTC)
    assert listed(agent) == ["Today", "Long ago"]
    assert listed(agent, occurred_before="2024-01-01T00:00:00Z") == ["Long ago"]
    assert listed(agent, occurred_after="2024-01-01T00:00:00Z") == ["Today"]


@pytest.mark.parametrize(("character", "named"), [("\x00", "U.0000"), ("\ud83d", "U.D83D")])
@pytest.mark.parametrize("field", ["content", "source", "author", "thread", "agent_id", "tags", "metadata"])
def test_a_character_that_cannot_be_stored_is_named(agent, field, character, named):
    value = {"tags": [f"a{character}"], "metadata": {"a": [{f"b{character}": 1}]}}.get(field, f"a{character}")

    with pytest.raises(Invalid, match=f"{field}.*{named}"):
        remember(agent, **{"content": "Fine", field: value})


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"content": " \n"}, Invalid),
        ({"content": "x" * 100_001}, LimitExceeded),
        ({"kind": "chunk"}, Invalid),
        ({"kind": "Relation"}, Invalid),
        ({"confidence": 85}, Invalid),
        ({"metadata": [1]}, Invalid),
        ({"metadata": {"text": "x" * 300_000}}, LimitExceeded),
        ({"tags": [str(number) for number in range(51)]}, LimitExceeded),
    ],
)
def test_bad_input_is_refused_naming_the_field(agent, fields, error):
    with pytest.raises(error, match=next(iter(fields))):
        remember(agent, **{"content": "Fine", **fields})
