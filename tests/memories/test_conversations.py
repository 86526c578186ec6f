from apps.core.paging import Paging
from apps.memories.conversations import History, NewMessage, add_message, read_history
from tests.support.cast import found, graphql, listed, remember


def say(actor, content, **fields):
    return add_message(actor, NewMessage(**{"agent_id": "code_reviewer", "role": "user", **fields}, content=content))


def test_a_message_keeps_its_agent_role_task_and_metadata(agent):
    graphql(
        agent,
        """mutation { addMessage(input: {
            agentId: "code_reviewer", role: "assistant", content: "Review completed. Found 3 security issues.",
            taskId: "task_123", metadata: {severity: "high"}
        }) { id } }""",
    )

    page = graphql(agent, '{ conversation(taskId: "task_123") { edges { node { agentId role thread metadata } } } }')

    assert [edge["node"] for edge in page["edges"]] == [
        {"agentId": "code_reviewer", "role": "assistant", "thread": "task_123", "metadata": {"severity": "high"}}
    ]
    assert len(found(agent, "security", filter={"thread": "task_123"})) == 1


def test_history_is_in_order_and_paged_by_agent_or_task(agent):
    for number in range(5):
        say(agent, "Yes" if number % 2 else f"Question {number}", task_id="a")
    say(agent, "Elsewhere", task_id="b")
    say(agent, "Another's", task_id="a", agent_id="tester")
    wanted = History(agent_id="code_reviewer", task_id="a")

    first = read_history(agent, wanted, Paging(first=3))
    second = read_history(agent, wanted, Paging(after=first.end_cursor))

    assert [each.content for each in first.rows + second.rows] == [
        "Question 0",
        "Yes",
        "Question 2",
        "Yes",
        "Question 4",
    ]
    assert read_history(agent, History(task_id="a", latest_first=True), Paging()).rows[0].content == "Another's"


def test_messages_skip_the_review_queue(agent):
    say(agent, "Hello")
    remember(agent, "A proposal")

    assert listed(agent, needs_review=True) == ["A proposal"]


def test_an_agents_memories_are_listed_by_kind_and_confidence_and_by_term(agent):
    learning = "SQL injection patterns often appear in user input handling"
    remember(agent, learning, agent_id="code_reviewer", kind="learning", confidence=0.95)
    remember(agent, "Tabs may be faster", agent_id="code_reviewer", kind="learning", confidence=0.6)
    remember(agent, "Project uses FastAPI 0.104.1", agent_id="researcher", kind="fact", confidence=1.0)
    say(agent, "Is injection possible?")

    assert listed(agent, agent_id="code_reviewer", kinds=["learning"], min_confidence=0.8) == [learning]
    assert listed(agent, agent_id="code_reviewer", without_kinds=["message"], contains="INJECT") == [learning]
    assert listed(agent, contains="%") == []


def test_clearing_an_agent_counts_its_memories_and_messages(agent):
    say(agent, "Hello")
    remember(agent, "Its own", agent_id="code_reviewer")
    remember(agent, "Another's", agent_id="code_reviewer_2")

    assert graphql(agent, 'mutation { clearAgent(agentId: "code_reviewer") { deleted } }') == {"deleted": 2}
    assert listed(agent) == ["Another's"]
