"""Follow-ups, changes of subject, and pasted logs."""

import pytest

from apps.context.inputs import ContextRequest
from apps.core import limits
from apps.core.errors import LimitExceeded
from tests.support.cast import listed, remember, remember_all
from tests.support.context import contents, context, turns

ON_LINUX = "On Linux, install the command-line tool with the shell script from the releases page"
ON_WINDOWS = "On Windows, install the command-line tool with winget"
REFUNDS = "Refunds reach the customer's card within five days"
LOCKED = "If a migration hangs on 'could not obtain lock on relation', stop the report worker first"
OTHERS = [
    "Meeting room windows must be shut at night",
    "The staging database is restored every Sunday",
    "Invoices are sent on the first of the month",
    "Compiling the assets takes about a minute",
    "The cat sleeps on the sofa",
]
INSTALLING = turns("How do I install the command-line tool?", "Run the shell script from the releases page.")


@pytest.fixture(autouse=True)
def notes(agent):
    remember_all(agent, [ON_LINUX, ON_WINDOWS, REFUNDS, LOCKED, *OTHERS])


def log_with(line, place):
    noise = [f"12:00:{number % 60:02} INFO Compiling module_{number} finished in {number} ms" for number in range(400)]
    return "\n".join(["why is the build red?", *noise[:place], line, *noise[place:]])


def test_recent_turns_say_what_a_follow_up_is_about(agent):
    entries = context(agent, "and on Windows?", recent=INSTALLING).entries

    assert ON_WINDOWS in [entry.memory.content for entry in entries[:2]]
    assert {entry.memory.content for entry in entries} <= {ON_WINDOWS, ON_LINUX}


def test_go_on_means_the_last_subject_however_much_small_talk_lies_between(agent):
    recent = [*INSTALLING, *turns("ok", "", "thanks", "Sure!", "yes"), {"role": "tool", "content": REFUNDS}]

    entries = context(agent, "go on", recent=recent).entries

    assert entries[0].memory.content == ON_LINUX
    assert "the recent conversation" in entries[0].reason


@pytest.mark.parametrize(
    ("task", "told"),
    [("How long until a refund reaches the card?", [REFUNDS]), ("Suggest a name for my sister's new puppy", [])],
)
def test_an_earlier_subject_is_dropped_once_the_user_moves_on(agent, task, told):
    assert contents(agent, task, recent=INSTALLING) == told


def test_recent_turns_are_not_stored(agent):
    before = listed(agent)

    context(agent, "and on Windows?", recent=INSTALLING, run_id="run")

    assert listed(agent) == before


@pytest.mark.parametrize("recent", [turns("Hello") * (limits.RECENT_TURNS + 1), turns("x" * 100_001)])
def test_too_many_or_too_long_turns_are_refused(recent):
    with pytest.raises(LimitExceeded, match="recent"):
        ContextRequest(task="Go on", recent=recent)


@pytest.mark.parametrize("place", [0, 200, 400])
def test_one_line_of_a_log_finds_what_is_known_of_it(agent, place):
    log = log_with('12:01:07 ERROR could not obtain lock on relation "orders"', place)

    assert contents(agent, log)[0] == LOCKED


def test_a_line_finds_an_end_users_own_note_too(for_ann):
    remember_all(for_ann, [f"Her order number {number} was packed" for number in range(60)])
    remember(for_ann, note := "Her router drops the link with 'PPPoE discovery timed out'; a restart cures it")

    assert note in contents(for_ann, log_with("12:01:07 WARN PPPoE discovery timed out", 300))


def test_a_log_with_nothing_known_in_it_brings_nothing(agent):
    log = "\n".join(f"kernel: usb {number}-1: new full-speed USB device number {number}" for number in range(50))

    assert contents(agent, log) == []


def test_each_item_of_a_list_gets_its_own_note(agent):
    task = "Please do these:\n1. restore the staging database\n2. send the invoices\n3. compile the assets"

    assert set(contents(agent, task)) >= set(OTHERS[1:4])


def test_a_logs_timestamps_are_no_words(agent):
    remember(agent, "The on-call rotation changes each Monday at 10:00")

    assert contents(agent, "\n".join(f"2026-12-01 10:00:{n:02} INFO heartbeat seq={n} ok" for n in range(60))) == []


@pytest.mark.parametrize("role", ["user", "customer"])
def test_go_on_means_the_later_of_two_subjects(agent, role):
    recent = [{"role": role, "content": text} for text in (INSTALLING[0]["content"], "When do refunds arrive?")]

    assert contents(agent, "go on", recent=recent) == [REFUNDS]


def test_a_short_question_on_nothing_known_does_not_bring_the_earlier_subject(agent):
    assert contents(agent, "What is the capital of Peru?", recent=INSTALLING) == []
