"""Setting an end user's profile, and how a context tells it."""

from xml.etree import ElementTree

import pytest
from django.utils import timezone

from apps.core import limits
from apps.core.errors import Forbidden, Invalid, LimitExceeded
from apps.memories.history.reverting import revert_writes
from apps.memories.history.writes import Writes
from apps.memories.inputs import Pinning
from apps.memories.keys.profiles import HAS_A_NEWER_VALUE
from apps.memories.keys.values import KeyedValue, store_keyed
from apps.memories.memory_types import MemoryTypes
from apps.memories.review.promoting import pin
from tests.support.cast import at_once, edit, graphql, remember, remember_all
from tests.support.context import contents, context, days_ago
from tests.support.doors import call, rest, rest_response, tool_names
from tests.support.profiles import profile_of, set_field


def test_a_new_value_replaces_the_old_however_the_field_is_spelled(for_ann, for_bob):
    set_field(for_ann, "Delivery day", "Tuesday")

    field = set_field(for_ann, " delivery  DAY", "Friday")

    assert profile_of(for_ann) == {"Delivery day": "Friday"}
    assert [revision.value for revision in field.revisions.order_by("number")] == ["Tuesday", "Friday"]
    assert profile_of(for_bob) == {}


@pytest.mark.django_db(transaction=True)
def test_writers_who_spell_a_new_field_differently_make_one_field(for_ann):
    at_once(4, lambda number: set_field(for_ann, ["plan", "Plan", "PLAN", "plan "][number], number))

    assert [field.revision for field in context(for_ann).memories] == [4]


def test_an_older_value_never_replaces_a_newer_one_even_where_that_only_confirms(for_ann):
    set_field(for_ann, "plan", "Basic", occurred_at=days_ago(30))
    set_field(for_ann, "plan", "Basic", occurred_at=days_ago(10))

    late = {"field": "plan", "value": "Family", "occurred_at": days_ago(20).isoformat()}
    reply = rest_response(for_ann, "POST", "profile", late).json()

    assert reply["warning"] == HAS_A_NEWER_VALUE
    assert profile_of(for_ann) == {"plan": "Basic"}


def test_a_value_dated_in_the_future_does_not_keep_out_later_ones(for_ann):
    set_field(for_ann, "plan", "Basic", occurred_at="2099-01-01")

    assert set_field(for_ann, "plan", "Family", occurred_at=timezone.now()).value == "Family"


def test_two_values_from_a_clock_that_is_ahead_keep_their_order(for_ann):
    set_field(for_ann, "plan", "Family", occurred_at=days_ago(-2))

    assert set_field(for_ann, "plan", "Basic", occurred_at=days_ago(-1)).value == "Family"


def test_any_other_change_of_the_value_dates_it_anew_and_drops_the_old_source(for_ann, curator):
    field = set_field(for_ann, "plan", "Basic", occurred_at=days_ago(30), source="billing")

    corrected = edit(curator, field, value="Family")

    assert corrected.occurred_at > days_ago(1)
    assert corrected.source == ""


def test_confirmations_do_not_push_earlier_values_out_of_its_history(for_ann):
    set_field(for_ann, "plan", "Basic")
    for _ in range(MemoryTypes.PROFILE_FIELD.revisions_kept + 5):
        field = set_field(for_ann, "plan", "Family")

    assert field.revisions.filter(value="Basic").exists()
    assert field.revisions.count() < field.revision


def test_reverting_a_run_brings_back_the_value_with_its_date_and_source(for_ann, curator):
    before = set_field(for_ann, "plan", "Basic", occurred_at=days_ago(30), source="billing")
    set_field(for_ann, "plan", "Gold", run_id="bad")

    [undo] = revert_writes(curator, Writes(run_id="bad")).items

    assert undo.memory.value == "Basic"
    assert undo.memory.occurred_at == before.occurred_at
    assert undo.memory.source == "billing"


def test_a_key_of_the_kind_profile_is_a_field_only_for_an_end_user(agent, for_ann):
    store_keyed(agent, KeyedValue(key="style", value="terse", kind="profile", scope="workspace"))
    store_keyed(for_ann, KeyedValue(key="plan", value="Basic", kind="profile", workflow_id="crm"))

    set_field(for_ann, "Plan", "Family")

    assert profile_of(for_ann) == {"plan": "Family"}


@pytest.mark.parametrize("value", [None, " "])
def test_a_field_needs_a_value(for_ann, value):
    with pytest.raises(Invalid, match="delete it"):
        set_field(for_ann, "plan", value)


def test_it_takes_an_end_user_and_the_right_to_write(agent, reader):
    with pytest.raises(Invalid, match="Teamlore-End-User"):
        set_field(agent, "plan", "Basic")
    with pytest.raises(Forbidden):
        set_field(reader.acting_for("ann"), "plan", "Basic")


def test_a_full_profile_takes_new_values_but_no_new_field(for_ann, monkeypatch):
    monkeypatch.setattr(limits, "PROFILE_FIELDS", 1)
    set_field(for_ann, "plan", "Basic")

    assert set_field(for_ann, "plan", "Family").value == "Family"
    with pytest.raises(LimitExceeded):
        set_field(for_ann, "city", "Ghent")


def test_a_note_cannot_take_a_fields_place(for_ann):
    field = set_field(for_ann, "plan", "Basic")

    with pytest.raises(Invalid, match="Set the field"):
        remember(for_ann, "She is on Family", supersedes=field.id)


def test_every_door_sets_a_field_and_mcp_does_from_its_core_set(for_ann):
    graphql(for_ann, 'mutation { setProfile(input: {field: "plan", value: "Basic"}) { id } }')
    rest(for_ann, "POST", "profile", {"field": "seats", "value": 3})
    call(for_ann, "memory_set_profile", field="allergies", value=["peanuts"])

    expected = [("plan", "Basic"), ("seats", 3), ("allergies", ["peanuts"])]
    assert [(each["key"], each["value"]) for each in graphql(for_ann, "{ profile { key value } }")] == expected
    assert [(each["key"], each["value"]) for each in rest(for_ann, "GET", "profile")] == expected
    assert "memory_set_profile" in tool_names(for_ann, "/mcp?tools=core")


@pytest.mark.parametrize("task", ["Which plan am I on?", "Recommend a tent", "thanks"])
def test_it_is_told_once_with_every_task_after_the_pins_and_with_its_date(curator, for_ann, for_bob, task):
    pin(curator, Pinning(id=remember(curator, "Be brief", tier="canonical").id))
    set_field(for_ann, "plan", "<Family>", occurred_at="2026-03-10", tags=["sign-up"])

    built = context(for_ann, task, tags=["billing"])

    pinned, profile = ElementTree.fromstring(built.text)
    assert (pinned.tag, profile.tag) == ("pinned", "profile")
    assert [(each.text, each.get("date")) for each in profile.iter("memory")] == [("plan: <Family>", "2026-03-10")]
    assert "profile" in built.entries[1].reason
    assert contents(for_bob, task) == ["Be brief"]


def test_no_number_of_preferences_pushes_it_out(for_ann):
    set_field(for_ann, "allergies", "peanuts", occurred_at=days_ago(400))
    remember_all(for_ann, [f"Likes colour number {number}" for number in range(60)], kind="preference")

    built = context(for_ann, token_budget=500)

    assert built.memories[0].content == "allergies: peanuts"
    assert "of the 60 preferences did not fit" in built.warning


def test_a_thirteenth_preference_does_not_evict_the_first(for_ann):
    things = "tea, jazz, hiking, chess, wool, trains, poetry, figs, rain, owls, maps, linen, opera"
    remember_all(for_ann, preferences := [f"Likes {thing}" for thing in things.split(", ")], kind="preference")

    assert sorted(contents(for_ann, "thanks")) == sorted(preferences)


def test_twenty_fields_leave_the_default_budget_room_for_the_teams_answer(curator, for_ann):
    remember(curator, answer := "Refunds take 5 days", tier="facts")
    for number in range(20):
        set_field(for_ann, f"field {number}", "a few plain words", occurred_at=days_ago(number))

    built = context(for_ann)

    assert len(built.entries) == 21
    assert answer in built.text
    assert built.tokens < 1000


def test_a_field_is_told_whole_or_not_at_all_with_a_warning(for_ann):
    set_field(for_ann, "plan", "Basic")
    set_field(for_ann, "allergies", "peanuts, " * 300)
    set_field(for_ann, "city", "Ghent")

    built = context(for_ann, "Which allergies?", token_budget=400)

    assert [memory.key for memory in built.memories] == ["plan", "city"]
    assert built.warning == "1 of the 3 profile fields did not fit. Raise the budget."
