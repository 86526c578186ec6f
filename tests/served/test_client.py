import asyncio
import os
import socket
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import anthropic
import openai
import pytest
from teamlore import (
    Conflict,
    Invalid,
    MemoryUnavailableWarning,
    Teamlore,
    Unavailable,
    WorkspaceMemoryTool,
    with_memory,
)
from teamlore.memory import MemoryStore, VectorMemoryStore

from tests.support.installation import wait_for

ASKING = [{"role": "user", "content": "How long do refunds take?"}]


@pytest.fixture(scope="module")
def client(served):
    with Teamlore(served.url, served.api("client", "curator").token) as client:
        client.add("Refunds take five days.")
        wait_for(lambda: not client.stats().pending)
        yield client


@pytest.fixture
def unreachable():
    with socket.socket() as closed:  # Bound and not listening, so it is ours and refuses.
        closed.bind(("127.0.0.1", 0))
        yield Teamlore(f"http://127.0.0.1:{closed.getsockname()[1]}", "token", retries=1)


@pytest.mark.parametrize("example", sorted(Path(__file__).parents[2].glob("examples/*.py")), ids=lambda path: path.name)
def test_an_example_runs_with_no_settings_but_its_home(served, provider, example):
    done = subprocess.run([sys.executable, example], env=served.env, capture_output=True, text=True)

    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout


def test_it_imports_nothing_of_the_servers():
    script = "import sys, teamlore.memory; print({'django', 'apps', 'project', 'pydantic'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", script], env=os.environ, text=True) == "set()\n"


def test_the_calls_for_memories_keys_and_facts(client):
    memory = client.add("The office is in Lyon", occurred_at=datetime(2024, 5, 1, tzinfo=UTC))
    assert client.update(memory.id, tags=["Places"], expected_revision=1).tags == ["places"]
    with pytest.raises(Conflict):
        client.promote(memory.id, "facts", expected_revision=1)
    assert client.reject(memory.id, "Moved").status == "rejected"
    assert client.delete_all(tags=["places"]) == 1

    assert client.write_semantic("bot", "rules.limit", 5) == 1
    assert client.read_semantic("bot", "limit") == 5
    client.store_key("seen", [], scope="workspace")
    client.delete_key("seen", scope="workspace")
    assert client.recall_key("seen", scope="workspace") is None

    fact = client.add_fact("Acme", "Lyon", "is based in Lyon", source_type="company")
    assert client.search_facts("Lyon")[0].fact == client.traverse("Acme", depth=1)[0] == fact
    assert client.end_fact(fact.id).invalid_at
    client.delete_document(client.upload_text("notes.txt", "Some notes").id)


def test_writes_in_a_runs_block_carry_its_id_and_its_agent(served, tmp_path):
    (file := tmp_path / "terms.txt").write_text("Payment is due in 30 days.")
    with Teamlore(served.url, served.api("runs of the client", "curator").token) as client:
        with client.run("Send an invoice", agent_id="scout", run_id="r1"):
            client.add("Invoices go to accounts.")
            client.add_message("Sent.", "assistant")
            client.add_fact("Acme", "Lyon", "is based in Lyon")
            client.store_key("sent", 1, scope="workspace")
            document = client.upload_file(file)
        client.add("This comes after the run.")
        wait_for(lambda: client.document(document.id).state == "ready")

        def reverted(**writer):
            preview = "query($input: WritesInput!) { revertPreview(input: $input) { items { remedy } } }"
            return len(client.graphql(preview, input=writer)["revertPreview"]["items"])

        assert (reverted(runId="r1"), reverted(agentId="scout")) == (5, 3)


def test_the_tool_refuses_a_confidence_on_the_other_scale(client):
    reply = WorkspaceMemoryTool(client)({"action": "store", "key": "k", "value": 1, "confidence": 0.9})

    assert "For 0.9, give 90" in reply


def test_an_agents_conversations_and_memories(client):
    store = MemoryStore(client)
    for role, text in [("user", "Review this"), ("assistant", "Found 3 security issues.")]:
        store.add_conversation(agent_name="reviewer", role=role, content=text, task_id="task_123", metadata={"n": 1})
    for kind, confidence in {"fact": 1.0, "decision": 0.9, "learning": 0.85, "error": 0.4}.items():
        store.add_memory(agent_name="reviewer", memory_type=kind, content=f"A security {kind}", confidence=confidence)

    assert [each.role for each in store.get_conversation_history(agent_name="reviewer", limit=50)] == [
        "user",
        "assistant",
    ]
    assert len(store.get_conversation_history(task_id="task_123", limit=1)) == 1
    assert len(store.get_memories(agent_name="reviewer", memory_type="learning", min_confidence=0.8)) == 1
    assert len(store.search_memories(agent_name="reviewer", search_term="SECURITY")) == 4
    unused = [
        each for each in store.get_memories(agent_name="reviewer") if each.confidence < 0.5 and not each.access_count
    ]
    assert store.clear_agent_memory(unused[0].agent_name) == 6


def test_a_vector_of_the_wrong_size_is_refused(client):
    vectors = VectorMemoryStore(client)

    with pytest.raises(Invalid, match="384"):
        vectors.store(agent_name="reviewer", content="Text", embedding=[0.1] * 1536)
    with pytest.raises(Invalid, match="384"):
        vectors.search(agent_name="reviewer", query_embedding=[0.1] * 1536)


@pytest.mark.parametrize("sdk", [openai.OpenAI, openai.AsyncOpenAI, anthropic.Anthropic, anthropic.AsyncAnthropic])
def test_context_goes_before_the_system_prompt(client, provider, sdk):
    wrapped = with_memory(sdk(), client)

    if hasattr(wrapped, "chat"):
        reply = wrapped.chat.completions.create(
            model="m", messages=[{"role": "system", "content": "Be brief."}, *ASKING]
        )
    else:
        reply = wrapped.messages.create(model="m", max_tokens=9, system="Be brief.", messages=ASKING)
    if "Async" in sdk.__name__:
        asyncio.run(reply)

    [sent] = provider.requests
    system = sent.get("system") or sent["messages"][0]["content"]
    assert "Refunds take five days." in system
    assert system.endswith("</team_memory>\n\nBe brief.")


def test_a_call_goes_on_with_a_warning_while_teamlore_is_down(unreachable, provider):
    with pytest.warns(MemoryUnavailableWarning):
        with_memory(openai.OpenAI(), unreachable).chat.completions.create(model="m", messages=ASKING)

    assert provider.requests[0]["messages"] == ASKING


def test_the_guard_fails_closed_while_teamlore_is_down(client, unreachable):
    check = {"useCaseIdInputKey": "use", "rowIdInputKey": "row"}, {"use": "leads", "row": "1"}

    assert (client.guard(*check).blocked, unreachable.guard(*check).blocked) == (False, True)
    with pytest.raises(Unavailable):
        unreachable.stats()
