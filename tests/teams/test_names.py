"""A name with a stray space never stands in for the one that was meant."""

import pytest

from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from apps.core.actor import Role
from apps.core.errors import Invalid
from apps.feedback.guard import check_guard
from apps.feedback.models import RecordFeedback
from apps.feedback.records import NewFeedback, Record, get_feedback, set_feedback
from apps.teams.models import Agent
from tests.support.cast import cast_member, listed, remember


@pytest.mark.parametrize("name", ["bot ", " bot", "bot\n", "bot\N{NO-BREAK SPACE}"])
def test_an_agents_name_with_outer_spaces_is_refused_everywhere(admin, name):
    for attempt in (
        lambda: cast_member("acme", Role.AGENT, agent_id=name),
        lambda: remember(admin, "A note", agent_id=name),
        lambda: build_context(admin, ContextRequest(task="Anything", agent_id=name)),
    ):
        with pytest.raises(Invalid, match="space"):
            attempt()


def test_a_row_with_outer_spaces_is_refused_and_blocks_the_guard(curator):
    with pytest.raises(Invalid, match="row_id"):
        set_feedback(curator, NewFeedback(use_case_id="leads", row_id=" 42", status="not_fit"))

    config = {"useCaseIdInputKey": "case", "rowIdInputKey": "row"}
    assert check_guard(curator, config, {"case": "leads", "row": "42 "}).blocked


def test_such_names_that_are_stored_already_stay_reachable(curator):
    Agent.objects.create(team_id=curator.team_id, name="bot ")
    set_feedback(curator, NewFeedback(use_case_id="leads", row_id="42", status="not_fit"))
    RecordFeedback.objects.update(row_id=" 42")

    remember(curator, "A note", agent_id="bot ")

    assert listed(curator, agent_id="bot ") == ["A note"]
    assert get_feedback(curator, Record(use_case_id="leads", row_id=" 42")).status == "not_fit"
