"""Review and undo hold on every route by which a memory changes."""

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from apps.context.receipts import ReceiptFilter, list_receipts
from apps.core.errors import Conflict
from apps.core.paging import Paging
from apps.memories.history.restoring import Restoration, Restorations, restore_all, restore_memory
from apps.memories.history.reverting import preview_revert, revert_writes
from apps.memories.history.writes import Writes
from apps.memories.inputs import MemoryReference, Promotion, Rejection, SeenMemory
from apps.memories.keys.values import KeyedValue, store_keyed
from apps.memories.memory_types import MemoryTypes
from apps.memories.models import Status, Tier
from apps.memories.review.decisions import Decision, decide
from apps.memories.review.promoting import promote, reject
from apps.memories.writing.erasing import delete_memory
from tests.support.cast import edit, found, graphql, listed, remember, reread, tables_holding


def keep(actor, value, **fields):
    return store_keyed(actor, KeyedValue(key="limit", value=value, scope="workspace", **fields))


def revert(curator, run_id):
    """What it did to each memory, which its preview must have said."""
    preview, done = (act(curator, Writes(run_id=run_id)).items for act in (preview_revert, revert_writes))
    said, did = (
        [(each.memory.pk, each.remedy, each.to_revision, each.reason) for each in it] for it in (preview, done)
    )
    assert said == did
    return [each.remedy for each in done]


def test_a_link_added_after_a_curator_looked_is_a_new_revision(agent, curator):
    rule = remember(curator, "Refunds need a receipt", tier=Tier.CANONICAL)
    seen = remember(agent, "Say thanks")
    remember(agent, "Say thanks", supersedes=rule.id)

    with pytest.raises(Conflict):
        promote(curator, Promotion(id=seen.id, tier=Tier.FACTS, expected_revision=seen.revision))

    assert reread(curator, rule).status == Status.ACTIVE


@pytest.mark.parametrize("again", [{}, {"tier": "proposed"}, {"confidence": 1}, {"kind": "fact", "tags": ["new"]}])
@pytest.mark.parametrize(("value", "merge"), [("High", "overwrite"), ("High", "append"), (5, "increment")])
def test_a_rejected_value_stays_rejected(agent, curator, again, value, merge):
    reject(curator, Rejection(id=keep(agent, value, merge=merge).id))

    assert keep(agent, value, merge=merge, **again).status == Status.REJECTED


def test_a_key_of_the_kind_message_stays_in_the_queue(agent):
    keep(agent, 1)
    keep(agent, 2, kind="message")

    assert listed(agent, needs_review=True) == ["limit: 2"]


def test_context_names_the_writer_of_the_present_value(agent, teammate, curator):
    def context():
        return build_context(agent, ContextRequest(task="limit")).text

    key = keep(agent, 1)
    keep(teammate, 2)
    promote(curator, Promotion(id=key.id, tier=Tier.FACTS))
    assert f'by="{teammate.name}"' in context()

    restore_memory(curator, Restoration(id=key.id, revision=1))
    assert f'by="{agent.name}"' in context()


def test_reverting_a_run_brings_back_what_it_superseded(agent, curator):
    good = remember(agent, "Good")
    bad = remember(agent, "Bad", supersedes=good.id, run_id="first")
    remember(agent, "Worse", supersedes=bad.id, run_id="second")

    assert revert(curator, "first") == ["leave", "leave"]
    revert(curator, "second")
    assert listed(agent) == ["Bad"]
    revert(curator, "first")
    assert listed(agent) == ["Good"]


def test_what_a_promoted_memory_superseded_is_not_brought_back(agent, curator):
    newer = remember(agent, "Newer", supersedes=remember(agent, "Older").id, run_id="run")
    promote(curator, Promotion(id=newer.id, tier=Tier.FACTS))

    assert revert(curator, "run") == ["leave", "leave"]


def test_a_reverted_counter_counts_again(agent, curator):
    keep(agent, 1, merge="increment", run_id="bad")
    revert(curator, "bad")

    assert [keep(agent, 1, merge="increment", run_id=run).value for run in "abc"] == [1, 2, 3]
    assert listed(agent) == ["limit: 3"]


def test_two_runs_on_one_key_are_reverted_one_after_the_other(agent, curator):
    for value in ("good", "bad", "worse"):
        keep(agent, value, run_id=value)

    assert [revert(curator, run) for run in ("worse", "bad", "bad")] == [["restore"], ["restore"], ["leave"]]
    assert listed(agent) == ["limit: good"]


def test_an_edit_is_reverted_with_its_run(agent, curator):
    edit_for_a_run = 'mutation($id: ID!) { updateMemory(id: $id, input: {content: "Wrong", runId: "run"}) { id } }'
    graphql(agent, edit_for_a_run, id=str(remember(agent, "Right").id))

    revert(curator, "run")

    assert found(agent, "right wrong") == ["Right"]


def test_a_preview_knows_that_a_curated_memory_has_taken_the_old_wording(agent, curator):
    edit(agent, remember(agent, "Right"), content="Wrong", run_id="run")
    remember(curator, "Right", tier="facts")

    assert revert(curator, "run") == ["leave"]


def test_a_proposal_that_has_taken_the_old_wording_folds_into_what_a_revert_restores(agent, curator):
    edit(agent, remember(agent, "Right"), content="Wrong", run_id="run")
    remember(agent, "Right")

    assert revert(curator, "run") == ["restore"]
    assert found(agent, "right wrong") == ["Right"]


def test_a_receipt_keeps_its_text_until_the_memory_is_deleted(agent):
    key = keep(agent, "xylophone")
    build_context(agent, ContextRequest(task="limit", run_id="run"))
    for number in range(MemoryTypes.KEY.revisions_kept + 2):
        keep(agent, number)

    [receipt] = list_receipts(agent, ReceiptFilter(run_id="run"), Paging()).rows
    assert receipt.content == "limit: xylophone"
    assert key.revisions.count() == MemoryTypes.KEY.revisions_kept + 1

    delete_memory(agent, MemoryReference(id=key.id))
    assert tables_holding("xylophone") == []


def test_a_memory_has_one_successor(agent, curator):
    rule = remember(curator, "Five days", tier=Tier.FACTS)
    first, second = (remember(agent, text, supersedes=rule.id) for text in ("Three days", "Nine days"))
    promote(curator, Promotion(id=first.id, tier=Tier.FACTS))

    with pytest.raises(Conflict, match=str(first.id)):
        promote(curator, Promotion(id=second.id, tier=Tier.FACTS))
    with pytest.raises(Conflict, match=str(first.id)):
        remember(curator, "Ten days", tier=Tier.FACTS, supersedes=rule.id)

    steps = decide(curator, Decision(id=second.id, tier=Tier.FACTS, replaces=SeenMemory(id=first.id))).undo
    assert listed(curator) == ["Nine days"]
    restore_all(curator, Restorations(steps=steps))
    assert listed(curator, tiers=["facts"]) == ["Three days"]
    assert reread(curator, second).supersedes_id == rule.id


def test_a_repeat_moves_the_date_on_and_replaces_the_expiry(agent, curator):
    september, soon = datetime(2025, 9, 1, tzinfo=UTC), timezone.now() + timedelta(days=1)
    remember(agent, "The nightly job failed", occurred_at="2025-03-01")
    remember(agent, "The nightly job failed", occurred_at=september, expires_at=soon, run_id="run")

    memory = remember(agent, "The nightly job failed", occurred_at="2025-06-01")

    assert (memory.occurred_at, memory.expires_at) == (september, soon)
    assert len(found(agent, "nightly job", filter={"occurred_after": "2025-09-01"})) == 1
    revert(curator, "run")
    assert (reread(agent, memory).occurred_at.month, reread(agent, memory).expires_at) == (3, None)
