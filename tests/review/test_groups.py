"""Groups in the review queue. rewordings.txt is model-written: a statement to a line, with near misses among them."""

import random
from pathlib import Path

import pytest

from apps.browser.marking import departures
from apps.index.numbers_and_negation import numbers_in
from apps.index.statements import are_one_statement
from apps.memories.inputs import SeenMemory
from apps.memories.models import NEEDS_REVIEW, Memory
from apps.memories.review.decisions import Decision, decide
from apps.search.duplicates import near_duplicates_of
from tests.support.cast import embed_all, listed, remember, remember_all

LINES = Path(__file__).with_name("rewordings.txt").read_text().splitlines()
LOOK_ALIKES = [
    ("Learned today: Alice approves all production deploys.", "Bob approves all production deploys."),
    (
        "Do not restart the billing-api service during business hours.",
        "Do not restart the auth-api service during business hours.",
    ),
    ("Do not restart billing-api during business hours.", "Do restart billing-api during business hours, not after."),
    ("100 requests per minute and 5 retries", "5 requests per minute and 100 retries"),
    ("Ship with DHL, not UPS.", "Ship with UPS, not DHL."),
    ("Anna reports to Ben.", "Ben reports to Anna."),
    ("Store it at -20 degrees.", "Store it at 20 degrees."),
    ("Refunds take 5 days.", "Refunds take 5 weeks."),
    ("Staging: restart the workers at noon", "Production: restart the workers at noon"),
    ("Today: the office is closed", "The office is closed"),
    ("Run the migration before the deploy", "Run the migration after the deploy"),
    ("Alert if the load is > 4", "Alert if the load is < 4"),
    ("The fee is $30", "The fee is €30"),
    ("The dose is .5 mg", "The dose is 5 mg"),
    ("Use plan A for new accounts", "Use plan for new accounts"),
    ("Commit with git commit -a always", "Commit with git commit always"),
    ("No, deploy on Friday", "No deploy on Friday"),
    ("Ann is an admin?", "Ann is an admin."),
    ("Ann is an admin", "Ann was an admin"),
    ("Build with docker build .", "Build with docker build"),
    ("Prune with git branch -d", "Prune with git branch -D"),
    ("Throttle it to 100 Mb/s", "Throttle it to 100 MB/s"),
    ("Ship the pallets to US", "Ship the pallets to us"),
    ("Es kommt in Maßen", "Es kommt in Massen"),
    ("Reset with rm -rf /tmp/cache", "Reset with rm -rf / tmp/cache"),
    ("Split on ', ' always", "Split on ',' always"),
    ("for row in rows:\n    save(row)\n    commit()", "for row in rows:\n    save(row)\ncommit()"),
    ("Quit with :q!", "Quit with :q"),
    ("Compare with git diff main...", "Compare with git diff main.."),
    ("A few customers accept it", "Few customers accept it"),
    ("Dana is the owner", "Dana is an owner"),
    ("退款需要五天", "退款需要九天"),
]
FRAMES = [
    "{}.",
    "{}",
    "{}!",
    "Note: {}.",
    "Learned today: {}.",
    "Remember that {}.",
    "FYI, {}",
    "Reminder - {}.",
    "Please note that {}.",
    "Important: {}",
]


def clear_the_queue_with_the_offered_ticks(curator):
    decisions = 0
    while proposal := Memory.objects.filter(NEEDS_REVIEW, status="active").order_by("pk").last():
        ticked = [SeenMemory(id=each.memory.pk) for each in near_duplicates_of(curator, proposal) if each.is_the_same]
        decide(curator, Decision(id=proposal.pk, tier="facts", duplicates=ticked))
        decisions += 1
    return decisions


def test_300_light_rewordings_of_30_statements_take_30_decisions_and_lose_none(agent, curator):
    look_alikes = [text.removeprefix("Learned today: ") for pair in LOOK_ALIKES[:8] for text in pair]
    statements = [text.rstrip(".") for text in [*look_alikes, *(line.split(" | ")[0] for line in LINES[2:16])]]
    statement_of = {frame.format(statement): statement for statement in statements for frame in FRAMES}
    remember_all(agent, random.Random(0).sample(list(statement_of), 300))
    embed_all()

    decisions = clear_the_queue_with_the_offered_ticks(curator)

    assert sorted(statement_of[text] for text in listed(curator)) == sorted(statements)
    assert decisions == 30


@pytest.mark.parametrize(("kept", "other"), LOOK_ALIKES)
def test_a_look_alike_is_another_statement_and_its_difference_is_marked(kept, other):
    assert not are_one_statement(kept, other)
    assert any(piece.tag for piece in departures(kept, other))
    assert any(piece.tag for piece in departures(other, kept))


@pytest.mark.parametrize(
    "other",
    [
        "note: don\N{RIGHT SINGLE QUOTATION MARK}t  wait five days, for refunds",
        "Do not wait 5 days, for the Refunds!",
        "- **Note:** do not wait 5 days, for refunds",
    ],
)
def test_a_lead_in_a_closing_sign_and_the_spelling_of_a_number_change_nothing(other):
    assert are_one_statement("Do not wait 5 days, for refunds.", other)
    assert not any(piece.tag for piece in departures("Do not wait 5 days, for refunds.", other))


@pytest.mark.parametrize(
    ("kept", "other", "shown"),
    [
        ("Do not restart it", "Do restart it", "Do [-not] restart it"),
        ("Anna reports to Ben", "Ben reports to Anna", "[-Anna] [+Ben] reports to [-Ben] [+Anna]"),
        ("Store it at -20", "Store it at 20", "Store it at [--20] [+20]"),
        ("Deploy on Monday only", "Deploy on Monday", "Deploy on Monday [-only] "),
    ],
)
def test_marks_show_what_is_missing_moved_or_added(kept, other, shown):
    forms = {"": "{}", "del": "[-{}]", "mark": "[+{}]"}

    assert "".join(forms[tag].format(text) for text, tag in departures(kept, other)) == shown


@pytest.mark.parametrize(
    ("of_kept", "of_other"),
    [({"tags": ["eu"]}, {"tags": ["us"]}), ({"author": "Ann"}, {"author": "Bob"}), ({"expires_at": "2999-01-01"}, {})],
)
def test_the_same_words_start_unticked_where_folding_would_lose_something_else(agent, curator, of_kept, of_other):
    proposal = remember(agent, "My refund takes five days", **of_kept)
    remember(agent, "My refund takes 5 days", **of_other)
    embed_all()

    assert [each.is_the_same for each in near_duplicates_of(curator, proposal)] == [False]


def test_rewordings_in_other_words_are_shown_in_the_group(agent, curator):
    first, *others = remember_all(agent, LINES[0].split(" | "))
    embed_all()

    assert {each.memory for each in near_duplicates_of(curator, first)} == set(others)


def test_numbers_in_words_are_read_up_to_the_nineties():
    assert numbers_in("Thirteen, nineteen, seventy or eighty days") == {"13", "19", "70", "80"}
