"""Learning from a conversation, with a stand-in for the model."""

import json

import pytest

from apps.core.end_users import EndUserReference
from apps.end_users.erasing import erase_end_user
from apps.learning.findings import learn_from_due_conversations
from apps.learning.models import Learning
from apps.memories.history.reverting import revert_writes
from apps.memories.history.writes import Writes
from apps.memories.inputs import MemoryFilter, Promotion
from apps.memories.reading import evidence_of
from apps.memories.review.promoting import promote
from apps.memories.writing.erasing import delete_memories
from tests.support.cast import embed_all, found, graphql, listed, remember, reread, tables_holding
from tests.support.doors import call, rest
from tests.support.graph import facts_of
from tests.support.learning import finding, hand_over, learned, set_policy


def answers(llm, *findings):
    llm.reply = lambda data: {"findings": list(findings)}


def make_due():
    Learning.objects.exclude(due_at=None).update(due_at="2020-01-01T00:00Z")


def test_with_no_model_the_messages_are_stored_all_the_same_at_every_door(agent):
    said = {"messages": [{"role": "user", "content": "I moved to Lisbon"}]}
    document = "mutation($input: LearnInput!) { learn(input: $input) { id state } }"

    replies = [
        graphql(agent, document, input=said),
        call(agent, "memory_learn", **said),
        rest(agent, "POST", "memory/learn", said),
    ]

    assert [reply["state"].lower() for reply in replies] == ["skipped"] * 3
    assert found(agent, "Lisbon") == ["I moved to Lisbon"]
    assert rest(agent, "GET", f"memory/learn/{replies[0]['id']}")["memories"] == []


def test_a_finding_is_a_dated_proposal_with_its_evidence_whoever_called(curator, llm):
    link = {"source": "Ann", "relation": "works at", "target": "Acme"}
    answers(llm, finding("Ann works at Acme", link=link, message=9), finding("Ann prefers tea", kind="preference"))
    turn = {"role": "user", "author": "Ann", "content": "I work at Acme, and prefer tea", "occurred_at": "2024-05-01"}

    memories = learned(curator, learning := hand_over(curator, turn, tags=["support"]))

    assert learning.state == "done"
    assert [(each.kind, each.tier, each.tags, each.occurred_at.year) for each in memories] == [
        ("relation", "proposed", ["support"], 2024),
        ("preference", "proposed", ["support"], 2024),
    ]
    assert [message.content for message in evidence_of(curator, memories[1])] == [turn["content"]]
    assert len(facts_of(curator, "Ann")) == 1


def test_guesses_inventions_recalled_context_and_what_is_known_teach_nothing(agent, llm):
    remember(agent, "The office is in Porto")
    statements = [
        "The user owns a kayak",
        "Penguins live on Mars",
        "Refunds take five days",
        "The office is in Porto",
        " ",
    ]
    answers(llm, *map(finding, statements), finding("The user lives in Lisbon", message=3))
    recalled = "<team_memory>Refunds take five days</team_memory> The office is in Porto"

    memories = learned(agent, hand_over(agent, recalled, "You probably own a kayak. Where do you live?", "Lisbon"))

    assert [memory.content for memory in memories] == ["The user lives in Lisbon"]
    assert "Refunds" not in json.dumps(llm.requests)


def test_it_supersedes_with_an_agents_rights_and_a_revert_takes_that_back(agent, curator, llm):
    own, curated = (
        remember(agent, "The pool has 10 connections"),
        remember(curator, "Deploys are on Monday", tier="facts"),
    )
    embed_all()

    def reply(data):
        number = {known["text"]: known["number"] for known in data["known"]}
        said = {"The pool has 4 connections": own, "Deploys are on Thursday": curated}
        return {"findings": [finding(text, replaces=number[older.content]) for text, older in said.items()]}

    llm.reply = reply
    learned(agent, hand_over(agent, "The pool has 4 connections now, and deploys are on Thursday", run_id="chat"))
    assert [reread(agent, each).status for each in (own, curated)] == ["superseded", "active"]

    revert_writes(curator, Writes(run_id="chat"))

    assert sorted(listed(agent)) == [curated.content, own.content]


def test_the_model_sees_only_the_callers_scope(agent, brand_a, for_bob, llm):
    remember(agent, "The launch of zebrafish is in May", tags=["brand-b"])
    remember(for_bob, "The launch of zebrafish is near", tags=["brand-a"])
    answers(llm)

    learned(brand_a, hand_over(brand_a, "When is the launch?"))

    assert llm.requests
    assert "zebrafish" not in json.dumps(llm.requests)


def test_a_long_conversation_is_read_in_windows_and_a_retry_adds_nothing(agent, llm):
    llm.reply = lambda data: {"findings": [finding(data["messages"][0]["text"])]}
    turns = [f"Crate {number} holds rope" for number in range(50)]
    learning = hand_over(agent, *turns, idempotency_key="once")

    assert hand_over(agent, *turns, idempotency_key="once") == learning
    learned(agent, learning)
    assert [memory.content for memory in learned(agent, learning)] == ["Crate 0 holds rope", "Crate 40 holds rope"]


@pytest.mark.parametrize("fault", ["cut off", "refusal", "nonsense", 500])
def test_a_failing_model_damages_nothing(agent, llm, fault):
    llm.fault, learning = fault, hand_over(agent, "I moved to Lisbon")

    for _ in range(5):
        make_due()
        assert learned(agent, learning) == []

    assert (learning.state, listed(agent)) == ("failed", ["I moved to Lisbon"])


def test_work_past_the_daily_cap_waits_and_says_so(admin, llm):
    answers(llm)
    set_policy(admin, daily_token_cap=50)
    first, second = hand_over(admin, "I moved to Lisbon"), hand_over(admin, "I moved to Porto")

    for _ in range(6):
        make_due()
        learned(admin, second)
    assert (second.state, len(llm.requests)) == ("pending", 1)
    assert "tokens for today" in second.error

    set_policy(admin, daily_token_cap=None)
    make_due()
    assert [learned(admin, each) == [] and each.state for each in (first, second)] == ["done", "done"]


def test_deleting_a_message_takes_what_was_not_reviewed(agent, curator, llm):
    answers(llm, finding("Ann lives in Lisbon"), finding("Ann keeps a zebrafish"))
    kept, _ = learned(agent, hand_over(agent, "Ann lives in Lisbon and keeps a zebrafish"))
    promote(curator, Promotion(id=kept.id, tier="facts"))

    assert delete_memories(agent, MemoryFilter(kinds=["message"])) == 1

    assert (listed(agent), tables_holding("zebrafish")) == (["Ann lives in Lisbon"], [])


def test_an_erasure_while_the_model_answers_leaves_nothing(curator, for_ann, llm, monkeypatch):
    from apps.learning import findings

    def ask_and_erase(*arguments, ask=findings.ask):
        answer = ask(*arguments)
        erase_end_user(curator, EndUserReference(id="ann"))
        return answer

    answers(llm, finding("Ann keeps a zebrafish"))
    monkeypatch.setattr(findings, "ask", ask_and_erase)
    hand_over(for_ann, "Ann keeps a zebrafish", thread="chat")

    learn_from_due_conversations()

    assert (len(llm.requests), tables_holding("zebrafish")) == (1, [])


def test_an_assistants_advice_teaches_nothing_for_using_the_persons_words(agent, llm):
    answers(llm, finding("A garden plan is a crucial first step"), finding("The user has a garden plan"))

    memories = learned(agent, hand_over(agent, "I have a garden plan", "A garden plan is a crucial first step."))

    assert [memory.content for memory in memories] == ["The user has a garden plan"]
