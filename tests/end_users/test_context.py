from apps.context.recalling import ContextRequest, build_context
from tests.support.cast import embed_all, remember, remember_all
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
    assert "oboe" not in text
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
