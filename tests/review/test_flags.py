"""An agent's report that a memory is wrong, and a curator's answer."""

import pytest

from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from apps.memories.history.restoring import Restorations, restore_all
from apps.memories.review.decisions import Decision, decide
from apps.memories.review.flagging import NewFlag, flag_memory, open_flags_of
from apps.memories.review.urgency import most_urgent
from tests.support.cast import edit, listed, remember, reread


def context_of(actor, **fields):
    return build_context(actor, ContextRequest(**{"task": "Plan a picnic", **fields}))


def flag(actor, memory, fault="wrong", **fields):
    return flag_memory(actor, NewFlag(id=memory.id, flag=fault, **fields))


def test_a_flag_returns_a_memory_to_the_queue_and_counts_once_for_a_writer(agent, teammate, curator):
    remember(agent, "An ordinary proposal")
    rule = remember(curator, "Picnics are on Sundays", tier="facts")
    for actor, comment in [(agent, "No"), (agent, "They are on Saturdays"), (teammate, "")]:
        flagged = flag(actor, rule, "outdated", comment=comment)

    assert [each.comment for each in open_flags_of(curator, flagged)] == ["They are on Saturdays", ""]
    assert len(open_flags_of(teammate, flagged)) == 1
    assert most_urgent(curator, 5) == [rule]
    assert 'flagged="outdated"' in context_of(agent, curated_only=True).text


@pytest.mark.parametrize("answer", [{"tier": None, "keeps": True}, {"tier": "facts"}, {"tier": None}])
def test_a_curators_answer_settles_flags_and_its_undo_opens_them(agent, curator, answer):
    rule = flag(agent, remember(curator, "Picnics are on Sundays", tier="facts"))

    outcome = decide(curator, Decision(id=rule.id, **answer))
    assert listed(curator, needs_review=True) == []

    restore_all(curator, Restorations(steps=outcome.undo))
    assert reread(curator, rule).flagged_as == "wrong"


def test_only_a_curators_correction_settles_a_flag(agent, teammate, curator):
    memory = flag(teammate, remember(agent, "Picnics are on Sundays"))

    assert edit(agent, memory, content="Picnics are on Mondays").flagged_as == "wrong"
    assert edit(curator, memory, tags=["fun"]).flagged_as == "wrong"
    assert edit(curator, memory, content="Picnics are on Saturdays").flagged_as == ""


def test_an_end_users_memory_waits_for_review_only_when_flagged(agent, curator, for_ann):
    flag(for_ann, remember(for_ann, "Ann likes tea"))

    assert (listed(curator, needs_review=True), listed(agent, needs_review=True)) == (["Ann likes tea"], [])
