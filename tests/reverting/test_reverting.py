import pytest
from django.utils import timezone

from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from apps.context.receipts import ReceiptFilter, list_receipts
from apps.core.actor import Role
from apps.core.errors import Forbidden, Invalid
from apps.core.paging import Paging
from apps.graph.facts import FactEnd, end_fact
from apps.memories.history.reverting import preview_revert, revert_writes
from apps.memories.history.writes import Writes
from apps.memories.inputs import Promotion, Rejection
from apps.memories.keys.values import KeyedValue, store_keyed
from apps.memories.memory_types import MemoryTypes
from apps.memories.models import Tier
from apps.memories.review.flagging import NewFlag, flag_memory
from apps.memories.review.promoting import promote, reject
from tests.support.cast import cast_member, edit, found, listed, remember, store
from tests.support.documents import ingest
from tests.support.graph import facts_of, state
from tests.support.learning import set_policy
from tests.support.runs import report

GITHUB_TOKEN = "ghp_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA2"


def count(actor, **fields):
    return store_keyed(actor, KeyedValue(key="count", value=1, merge="increment", scope="workspace", **fields))


def remedies(reversal):
    return {item.memory.content: item.remedy for item in reversal.items}


def test_receipts_say_which_revision_each_run_was_told(agent):
    memory = remember(agent, "Refunds take five days")

    def tell(run_id):
        build_context(agent, ContextRequest(task="refunds", run_id=run_id))

    def told(**wanted):
        return [(each.run_id, each.revision) for each in list_receipts(agent, ReceiptFilter(**wanted), Paging()).rows]

    tell("first")
    tell("first")
    edit(agent, memory, content="Refunds take nine days")
    tell("second")
    tell("")

    assert told(memory_id=memory.id) == [("second", 2), ("first", 1)]
    assert told(run_id="first") == [("first", 1)]


def test_an_agents_writes_in_a_span_are_previewed_and_reverted(curator, teammate):
    scout = cast_member("acme", Role.AGENT, agent_id="scout")
    edited, replaced = remember(scout, "Right"), remember(scout, "Current")
    remember(teammate, "Another's")
    since = timezone.now()
    edit(scout, edited, content="Wrong")
    edit(scout, edited, content="Worse")
    remember(scout, "Invented", supersedes=replaced.id)
    promote(curator, Promotion(id=remember(scout, "Promoted").id, tier=Tier.FACTS))
    ingest(scout, "a.md", "# One\nFirst\n# Two\nSecond")
    writes = Writes(agent_id="scout", since=since)
    before = listed(curator)

    assert remedies(preview_revert(curator, writes)) == {
        "Worse": "restore",
        "Current": "restore",
        "Invented": "reject",
        "Promoted": "leave",
        "# One\nFirst": "reject",
    }
    assert listed(curator) == before

    revert_writes(curator, writes)
    assert sorted(listed(curator)) == ["Another's", "Current", "Promoted", "Right"]
    assert (found(curator, "right", mode="keyword"), found(curator, "worse", mode="keyword")) == (["Right"], [])
    assert set(remedies(revert_writes(curator, writes)).values()) == {"leave"}


def test_a_runs_writes_lessons_and_facts_are_reverted(agent, curator):
    count(agent)
    state(agent, "Ann", "works_at", "A")
    state(agent, "Ann", "works_at", "B", exclusive=True, run_id="bad")
    write = {"key": "count", "merge": "increment", "scope": "workspace"}
    report(agent, "bad", "failed", steps=[{"id": "add", "output": 5, "persistent_memory": {"writes": [write]}}])

    revert_writes(curator, Writes(run_id="bad"))

    assert sorted(listed(agent)) == ["count: 1", "works at A"]
    assert facts_of(agent, "Ann") == ["works at A"]


def test_a_tokens_ending_of_a_fact_is_reverted(agent, curator):
    fact = state(agent, "Ann", "works_at", "A")
    since = timezone.now()
    end_fact(agent, FactEnd(id=fact.pk))

    revert_writes(curator, Writes(token_id=agent.token, since=since))

    assert facts_of(agent, "Ann") == ["works at A"]


def test_a_key_that_another_has_merged_into_since_is_left_alone(agent, teammate, curator):
    count(agent)
    count(teammate)

    assert remedies(revert_writes(curator, Writes(token_id=agent.token))) == {"count: 2": "leave"}


@pytest.mark.parametrize("named_by", ["run_id", "token_id"])
def test_a_series_longer_than_a_keys_history_is_reverted(agent, teammate, curator, named_by):
    count(agent)
    for _ in range(MemoryTypes.KEY.revisions_kept + 5):
        count(teammate, run_id="bad")

    revert_writes(curator, Writes(**{named_by: {"run_id": "bad", "token_id": teammate.token}[named_by]}))

    assert listed(agent) == ["count: 1"]


def test_a_key_that_a_long_series_made_is_reverted(agent, curator):
    for _ in range(MemoryTypes.KEY.revisions_kept + 5):
        count(agent, run_id="bad")

    revert_writes(curator, Writes(run_id="bad"))

    assert listed(agent) == []


def test_what_an_unbound_token_ended_in_an_agents_name_comes_back(agent, curator):
    older = remember(agent, "Current")
    remember(agent, "Invented", agent_id="scout", supersedes=older.id)

    revert_writes(curator, Writes(agent_id="scout"))

    assert listed(agent) == ["Current"]


def report_a_write(agent, run_id):
    write = {"key": "plan", "scope": "workspace"}
    return report(agent, run_id, steps=[{"id": "decide", "output": "gold", "persistent_memory": {"writes": [write]}}])


@pytest.mark.parametrize(
    "write",
    [
        report_a_write,
        lambda agent, run_id: remember(agent, "The plan is gold", run_id=run_id),
        lambda agent, run_id: state(agent, "Ann", "has_plan", "gold", run_id=run_id),
        lambda agent, run_id: ingest(agent, "plan.md", "The plan is gold", run_id=run_id),
    ],
    ids=["key", "note", "fact", "document"],
)
def test_what_was_reverted_can_be_proposed_by_another_run(agent, curator, write):
    write(agent, "first")
    revert_writes(curator, Writes(run_id="first"))

    write(agent, "second")

    assert len(listed(agent, contains="gold")) == 1


def test_a_write_that_a_curators_rejection_stops_says_so(agent, curator):
    [first] = report_a_write(agent, "first").writes
    reject(curator, Rejection(id=first["memory_id"]))
    reject(curator, Rejection(id=remember(agent, "A guess").id))

    [second] = report_a_write(agent, "second").writes

    assert "rejected" in second["error"]
    assert "rejected" in store(agent, "A guess").warning
    assert listed(agent) == []


def test_a_revision_with_a_secret_that_is_now_refused_is_listed_and_the_rest_reverted(agent, admin):
    set_policy(admin, secrets="flag")
    leaky = remember(agent, f"The token is {GITHUB_TOKEN}")
    edit(agent, leaky, content="The token is in the vault", run_id="bad")
    remember(agent, "Invented", run_id="bad")
    set_policy(admin, secrets="refuse")

    reversal = revert_writes(admin, Writes(run_id="bad"))

    assert remedies(reversal) == {"The token is in the vault": "leave", "Invented": "reject"}
    assert "credential" in reversal.items[0].reason


def test_a_revert_takes_a_curator_and_one_writer(agent):
    with pytest.raises(Forbidden):
        preview_revert(agent, Writes(token_id=agent.token))
    with pytest.raises(Invalid, match="exactly one"):
        Writes()


def test_two_long_runs_on_one_key_are_reverted_latest_first(agent, teammate, curator):
    count(agent)
    for run_id, times in [("first", 3), ("second", 55), ("third", 55)]:
        for _ in range(times):
            count(teammate, run_id=run_id)

    [item] = preview_revert(curator, Writes(run_id="first")).items
    for run_id in ("third", "second", "first"):
        revert_writes(curator, Writes(run_id=run_id))

    assert item.reason == "It has been changed or reviewed since."
    assert listed(agent) == ["count: 1"]


def test_a_revert_lists_and_withdraws_the_writers_flags_and_no_others(agent, teammate, curator):
    wronged, doubted = (remember(curator, text, tier=Tier.FACTS) for text in ("Wronged", "Doubted"))
    for flagger, memory in [(agent, wronged), (agent, doubted), (teammate, doubted)]:
        flag_memory(flagger, NewFlag(id=memory.pk, flag="wrong"))

    reversal = revert_writes(curator, Writes(token_id=agent.token))

    assert [flag.memory for flag in reversal.flags] == [wronged, doubted]
    assert listed(curator, needs_review=True) == ["Doubted"]
