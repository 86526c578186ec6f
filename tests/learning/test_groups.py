"""A queue of rewordings. rewordings.txt is model-written: a statement to a line, with near misses among them."""

import random
from pathlib import Path

from apps.index.particulars import numbers_in
from apps.memories.inputs import SeenMemory
from apps.memories.models import NEEDS_REVIEW, Memory
from apps.memories.review.decisions import Decision, decide
from apps.search.twins import twins_of
from tests.support.cast import embed_all, listed, remember, remember_all

LINES = Path(__file__).with_name("rewordings.txt").read_text().splitlines()
FRAMES = ["{}", "Note: {}", "Learned today: {}"]


def test_300_rewordings_of_30_statements_take_at_most_40_decisions(agent, curator, record_property):
    statement_of = {}
    for number, line in enumerate(LINES):
        framed = [frame.format(wording) for frame in FRAMES for wording in line.split(" | ")]
        statement_of |= dict.fromkeys(framed[:10], number)
    remember_all(agent, random.Random(0).sample(list(statement_of), 300))
    embed_all()

    decisions = 0
    while proposal := Memory.objects.filter(NEEDS_REVIEW, status="active").order_by("pk").last():
        ticked = [SeenMemory(id=twin.memory.pk) for twin in twins_of(curator, proposal) if twin.is_likely_same]
        decide(curator, Decision(id=proposal.pk, tier="facts", twins=ticked))
        decisions += 1

    record_property("decisions for 300 rewordings of 30 statements", decisions)
    assert {statement_of[text] for text in listed(curator)} == set(range(30))
    assert decisions <= 40


def test_a_twin_for_other_tags_is_shown_but_not_ticked(agent, curator):
    proposal = remember(agent, "Refunds take five days", tags=["eu"])
    remember(agent, "Refunds take 5 days", tags=["us"])
    embed_all()

    assert [twin.is_likely_same for twin in twins_of(curator, proposal)] == [False]


def test_numbers_in_words_are_read_up_to_the_nineties():
    assert numbers_in("Thirteen, nineteen, seventy or eighty days") == {"13", "19", "70", "80"}
