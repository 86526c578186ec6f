import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.core.errors import Conflict, Forbidden, Invalid, LimitExceeded
from apps.index.models import Embedding, EmbeddingJob
from apps.memories.inputs import Promotion, Rejection
from apps.memories.keys.merging import MergeStrategy, merged
from apps.memories.keys.values import KeyedValue, KeyReference, delete_keyed, recall, store_keyed
from apps.memories.memory_types import MemoryTypes
from apps.memories.models import Tier
from apps.memories.review.promoting import promote, reject
from tests.support.cast import at_once, edit, embed_all, found, graphql, listed


def put(actor, value, merge="overwrite", key="score", **fields):
    return store_keyed(actor, KeyedValue(**{"scope": "workspace", **fields}, key=key, value=value, merge=merge))


def value_of(actor, key="score", **where):
    memory = recall(actor, KeyReference(**{"scope": "workspace", **where}, key=key))
    return memory and memory.value


def test_a_workspace_preference_is_stored_recalled_and_found_by_meaning(agent):
    graphql(
        agent,
        """mutation { storeKeyedMemory(input: {
            key: "target_icp", value: {industry: "SaaS", minEmployees: 50}, scope: WORKSPACE, kind: "preference"
        }) { id } }""",
    )
    put(agent, "green", key="logo_colour")
    embed_all()

    recalled = graphql(agent, '{ recallMemory(key: "target_icp", scope: WORKSPACE) { value kind confidence tier } }')

    assert recalled == {
        "value": {"industry": "SaaS", "minEmployees": 50},
        "kind": "preference",
        "confidence": 0.8,
        "tier": "PROPOSED",
    }
    assert found(agent, "software companies with many staff")[0].startswith("target_icp")


@pytest.mark.parametrize("value", [0, False, "", [], {}, "null", 1.5, 10**30, {"a": [None]}])
def test_any_json_comes_back_as_it_went_in(agent, value):
    put(agent, "first")
    put(agent, value)

    assert repr(value_of(agent)) == repr(value)


def test_a_value_that_only_looks_the_same_is_stored(agent):
    for value in (1, True, "true", "1", 1):
        put(agent, value)
        assert repr(value_of(agent)) == repr(value)


def test_scopes_keep_keys_apart_and_pipeline_means_workflow(agent):
    put(agent, 1)
    put(agent, 2, scope="pipeline", workflow_id="a")
    put(agent, 3, scope="workflow", workflow_id="b")

    assert (value_of(agent), value_of(agent, scope="workflow", workflow_id="a")) == (1, 2)
    assert listed(agent, workflow_id="b") == ["score: 3"]
    assert (
        listed(agent, key_scope="workspace") == found(agent, "score", filter={"key_scope": "workspace"}) == ["score: 1"]
    )


def test_the_default_scope_needs_a_workflow(agent):
    with pytest.raises(Invalid, match="workflow_id"):
        KeyedValue(key="score", value=1)


@pytest.mark.parametrize("reserved", [{"scope": "use_case"}, {"kind": "feedback"}])
def test_feedback_is_pointed_to_its_own_operation(agent, reserved):
    with pytest.raises(Invalid, match="setRecordFeedback"):
        put(agent, 1, **reserved)


@pytest.mark.parametrize(
    ("merge", "values", "result"),
    [
        ("max", [9, 10, 2], 10),
        ("min", [10, 9, 100], 9),
        ("increment", [0, 5, -2], 3),
        ("increment", [0.1, 0.2], 0.3),
        ("increment", [2**60, 1], 2**60 + 1),
        ("append", ["a"], ["a"]),
        ("append", [0, [1, 2], {}], [0, 1, 2, {}]),
    ],
)
def test_merges(agent, merge, values, result):
    for value in values:
        put(agent, value, merge)

    assert value_of(agent) == result


@given(st.lists(st.integers(), min_size=1))
def test_merging_one_by_one_is_merging_all(numbers):
    for strategy, of_all in {"max": max, "min": min, "increment": sum, "append": list}.items():
        value = None
        for number in numbers:
            value = merged(MergeStrategy(strategy), value, number)
        assert value == of_all(numbers)


@pytest.mark.parametrize("merge", ["max", "min", "increment"])
@pytest.mark.parametrize(("stored", "sent"), [(1, "2"), (1, True), ("1", 2), (True, 2), ([1], 2)])
def test_a_numeric_merge_refuses_other_values_and_changes_nothing(agent, merge, stored, sent):
    put(agent, stored)

    with pytest.raises(Invalid):
        put(agent, sent, merge)

    assert value_of(agent) == stored


def test_a_merge_cannot_outgrow_the_limits(agent):
    put(agent, "x" * 200_000, "append")
    put(agent, 1.5e308, key="large")

    with pytest.raises(LimitExceeded):
        put(agent, "x" * 200_000, "append")
    with pytest.raises(Invalid):
        put(agent, 1.5e308, "increment", key="large")


@pytest.mark.django_db(transaction=True)
def test_fifty_parallel_increments_add_up(agent, teammate):
    at_once(50, lambda number: put(agent if number % 2 else teammate, 1, "increment"))

    assert value_of(agent) == 50


def test_a_busy_counter_stays_cheap(agent):
    put(agent, 0)
    embed_all()

    for _ in range(MemoryTypes.KEY.revisions_kept + 10):
        memory = put(agent, 1, "increment")
    embed_all()

    assert memory.revisions.count() == MemoryTypes.KEY.revisions_kept
    assert EmbeddingJob.objects.count() == Embedding.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_retries_under_an_idempotency_key_count_once(agent):
    at_once(8, lambda _: put(agent, 1, "increment", idempotency_key="once"))

    with pytest.raises(Conflict, match="idempotency_key"):
        put(agent, 2, "increment", idempotency_key="once")
    assert value_of(agent) == 1


def test_a_stale_revision_is_a_conflict(agent):
    put(agent, 1, expected_revision=0)

    with pytest.raises(Conflict):
        put(agent, 2, expected_revision=0)
    assert put(agent, 2, expected_revision=1).revision == 2


def test_an_agent_cannot_merge_into_a_curated_key(agent, curator):
    promote(curator, Promotion(id=put(agent, 1).id, tier=Tier.FACTS))

    with pytest.raises(Forbidden):
        put(agent, 1, "increment")
    assert put(curator, 1, "increment").tier == Tier.FACTS


def test_a_rejected_value_stays_rejected_but_its_key_can_start_again(agent, curator):
    reject(curator, Rejection(id=put(agent, 99).id))

    put(agent, 99)
    assert value_of(agent) is None
    put(agent, 1, "increment")
    assert value_of(agent) == 1


def test_a_key_taken_in_another_tag_scope_is_a_conflict(brand_a, brand_b):
    put(brand_b, 1)

    with pytest.raises(Conflict):
        put(brand_a, 2)
    assert (value_of(brand_a), value_of(brand_b)) == (None, 1)


def test_only_its_owner_deletes_a_key_and_nobody_edits_its_text(agent, teammate):
    memory = put(agent, 1)
    reference = KeyReference(key="score", scope="workspace")

    with pytest.raises(Invalid):
        edit(agent, memory, content="score: 2")
    with pytest.raises(Forbidden):
        delete_keyed(teammate, reference)
    assert (delete_keyed(agent, reference), value_of(agent)) == (1, None)


def test_a_keys_value_is_edited_by_its_id(agent):
    memory = store_keyed(agent, KeyedValue(key="plan", value="basic", scope="workspace"))
    document = 'mutation($id: ID!) { updateMemory(id: $id, input: {value: "family"}) { value } }'

    assert graphql(agent, document, id=str(memory.pk)) == {"value": "family"}
