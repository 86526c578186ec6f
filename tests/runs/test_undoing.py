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
from apps.memories.inputs import Promotion
from apps.memories.keys.values import KeyedValue, store_keyed
from apps.memories.models import Tier
from apps.memories.review.promoting import promote
from apps.memories.sorts import Sorts
from tests.support.cast import cast_member, edit, found, listed, remember
from tests.support.documents import ingest
from tests.support.graph import facts_of, state
from tests.support.runs import report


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


def test_a_key_whose_earlier_revisions_are_gone_is_left_alone(agent, teammate, curator):
    count(agent)
    for _ in range(Sorts.KEY.revisions_kept):
        count(teammate)

    assert remedies(revert_writes(curator, Writes(token_id=teammate.token))) == {"count: 51": "leave"}


def test_a_revert_takes_a_curator_and_one_writer(agent):
    with pytest.raises(Forbidden):
        preview_revert(agent, Writes(token_id=agent.token))
    with pytest.raises(Invalid, match="exactly one"):
        Writes()
