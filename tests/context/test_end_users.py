from datetime import timedelta

from apps.context.history import read_history
from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from apps.memories.filters import IN_USE
from apps.search.pools import Pool
from tests.support.cast import embed_all, remember, remember_all
from tests.support.context import contents, context, days_ago
from tests.support.documents import ingest
from tests.support.runs import report

TASK = "Arrange the delivery of a replacement tent"


def section_for(actor, **fields):
    text = build_context(actor, ContextRequest(**{"task": TASK, **fields})).text
    return text.partition("<end_user>")[2].partition("</end_user>")[0], text


def test_a_large_team_does_not_crowd_out_their_notes(curator, for_ann, for_bob):
    remember_all(curator, [f"Delivery of a replacement tent, rule {number}" for number in range(60)], tier="facts")
    remember_all(for_ann, ["Her tent arrived torn", "Deliveries go to her office", "She plays the oboe"])
    remember(for_ann, "Email, not phone calls", kind="preference")
    remember(for_ann, "Please never write to me in capitals", kind="message", author="user")
    embed_all()

    personal, text = section_for(for_ann, token_budget=700)

    for told in ("tent arrived torn", "her office", "Email, not phone", "in capitals"):
        assert told in personal
    assert "rule" in text.partition("</end_user>")[2]
    assert "<end_user>" not in section_for(for_bob)[1] + section_for(curator)[1]
    assert section_for(for_ann, curated_only=True)[0] == ""


def test_their_section_takes_the_room_that_the_team_leaves(for_ann):
    remember_all(for_ann, [f"Replacement tent number {number} was delivered" for number in range(30)])
    embed_all()

    assert 300 < build_context(for_ann, ContextRequest(task=TASK, token_budget=400)).tokens <= 400


def test_a_failure_for_them_teaches_only_their_next_run(agent, for_ann):
    report(for_ann, status="failed", title="Refund order 55812", agent_id="bot")

    assert "55812" in section_for(for_ann, agent_id="bot")[1]
    assert section_for(agent, agent_id="bot")[1] == ""


PLAN_WAS = "I'm on the Basic plan"
PLAN_IS = "The twins are old enough for their own logins, so put me on the family one"
ALLERGY = "Sorry, was at the hospital, my son swelled up after a peanut biscuit again"
ROUTINE = [
    ("Where is order {}?", "Order {} is on its way."),
    ("Can you send the invoice for {}?", "The invoice for {} is in your account."),
    ("Which plan was order {} billed on?", "Order {} was billed on your plan."),
]


def say(actor, day, text, reply="Done."):
    for seconds, (role, content) in enumerate([("user", text), ("assistant", reply)]):
        when = days_ago(day) + timedelta(seconds=seconds)
        remember(actor, content, kind="message", thread=f"day {day}", author=role, occurred_at=when)


def test_a_history_that_fits_is_told_whole_and_in_order(for_ann):
    for day, text in [(30, "Thursdays"), (20, "Saturdays"), (10, "Thursdays"), (40, ALLERGY)]:
        say(for_ann, day, text)

    told = contents(for_ann, "When does my box come?")

    assert told == [ALLERGY, "Done.", "Thursdays", "Done.", "Saturdays", "Done.", "Thursdays", "Done."]
    assert contents(for_ann, "thanks") == []


def test_of_a_long_history_what_was_said_once_is_told_before_routine(curator, for_ann):
    ingest(curator, "faq.md", "# Plans\nBasic has one login, and Family has five.\n# Returns\nPost it back.")
    for day in range(1, 46):
        question, answer = ROUTINE[day % 3]
        say(for_ann, 2 * day, question.format(f"A{day}"), answer.format(f"A{day}"))
    for day, text in [(81, PLAN_WAS), (51, ALLERGY), (31, PLAN_IS)]:
        say(for_ann, day, text)

    told = contents(for_ann, "Which plan am I on?")

    assert told.index(PLAN_WAS) < told.index(PLAN_IS)
    assert any("Family has five" in text for text in told)
    assert ALLERGY in contents(for_ann, "Add some cookies to my next order")


def test_an_older_state_is_not_told_alone_for_lack_of_room(for_ann):
    remember(for_ann, older := "Her parcels go to 12 Mill Lane", occurred_at=days_ago(50))
    remember(for_ann, newer := "She has moved, and her parcels now go to 3 High Street", occurred_at=days_ago(5))

    for budget in range(100, 300, 10):
        told = contents(for_ann, "Do her parcels go to Mill Lane?", token_budget=budget)
        assert told in ([], [newer], [older, newer])


def test_the_team_keeps_its_share_beside_a_history_that_could_fill_the_budget(curator, for_ann):
    remember(curator, policy := "A torn tent is replaced free of charge within a year", tier="facts")
    remember_all(for_ann, [f"Her tent number {number} arrived torn and was replaced" for number in range(40)])

    built = context(for_ann, "My tent is torn. Is it replaced for free?", token_budget=600)

    assert policy in built.text
    assert len(built.entries) > 4


def test_a_dozen_like_complaints_do_not_push_out_an_allergy(for_ann):
    say(for_ann, 90, allergy := "I'm allergic to peanuts")
    things = "tent, stove, rope, lamp, mat, pole, map, flask, knife, boot, sock, hat, coat"
    for day, thing in enumerate(things.split(", ")):
        say(for_ann, day, f"I don't like how the {thing} was packed")

    assert allergy in contents(for_ann, "Recommend a trail meal", token_budget=500)


def test_a_short_later_statement_comes_with_the_older_one_from_a_long_history(for_ann):
    say(for_ann, 90, "I am on the Basic plan")
    say(for_ann, 20, later := "I upgraded to Premium yesterday")
    for day in range(40):
        say(for_ann, day + 30, f"Where is parcel P{day}, with the item{day} and gadget{day}?", f"It is at depot {day}.")

    assert later in contents(for_ann, "Which plan am I on?")


def test_an_order_number_does_not_make_a_routine_message_look_unusual(for_ann):
    plain = remember(for_ann, "Parcel 55812 is late")
    with_a_hyphen = remember(for_ann, "Voucher KX-7731 failed")

    history = read_history(Pool.of_end_users(for_ann.scope, IN_USE), ContextRequest(task="Hello"))

    assert history.unrepeated_terms[str(plain.pk)] == 3
    assert history.unrepeated_terms[str(with_a_hyphen.pk)] == 5  # Its two parts and the whole, but not "kx7731".
