"""Clients write without a pause while each part of an installation fails in turn."""

import contextlib
import itertools
import os
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
import redis
from teamlore import Teamlore, Unavailable

from tests.support.installation import wait_for
from tests.support.migrated import migrated_installation
from tests.support.provider import Provider

RECOVERY_SECONDS = 120


class Writer(threading.Thread):
    """It sends a write until it is acknowledged. A message cannot be repeated safely, so that is sent once."""

    def __init__(self, client):
        super().__init__(daemon=True)
        self.client, self.stopping = client, threading.Event()
        self.acknowledged, self.refusals, self.crash = (
            {"memory": [], "increment": [], "message": [], "run": []},
            0,
            None,
        )

    def run(self):
        try:
            for number in itertools.takewhile(lambda _: not self.stopping.wait(0.05), itertools.count()):
                self.write(["memory", "increment", "message", "memory", "run"][number % 5], f"w{number}x")
        except Exception as error:
            self.crash = error

    def write(self, sort, word):
        send = {
            "memory": lambda: self.client.add(f"Memory {word}"),
            "increment": lambda: self.client.store_key(
                "n", 1, scope="workspace", merge="increment", idempotency_key=word
            ),
            "message": lambda: self.client.add_message(f"Message {word}", "user"),
            "run": lambda: self.client.report_run(word, "failed", f"Run {word}"),
        }[sort]
        while True:
            try:
                send()
                return self.acknowledged[sort].append(word)
            except Unavailable:
                self.refusals += 1
                if sort == "message":
                    return None
                time.sleep(0.1)

    def wait_for_writes(self, more=10):
        wanted = self.total + more
        wait_for(lambda: self.crash or self.total >= wanted, RECOVERY_SECONDS)
        assert self.crash is None

    @property
    def total(self):
        return sum(map(len, self.acknowledged.values()))


@pytest.fixture(scope="module")
def provider():
    with Provider() as provider:
        provider.reply = lambda run: {"cause": "It broke.", "next_time": "Take care."}
        yield provider


@pytest.fixture(scope="module")
def installation(provider):
    settings = {"TEAMLORE_EMBEDDER": "openai:embedder", "TEAMLORE_LLM": "openai:small", "TEAMLORE_LLM_TIMEOUT": "2"}
    settings |= {"TEAMLORE_WORKERS": "2", "TEAMLORE_WEB_WORKERS": "2", "TEAMLORE_LOG_LEVEL": "DEBUG"}
    with migrated_installation(**provider.environment, **settings) as installation:
        yield installation.start().keep_command_loaded()


@contextlib.contextmanager
def dead(installation, name):
    """The supervisor is held meanwhile, or it would restart the part at once."""
    victim = installation.child(name)
    installation.process.send_signal(signal.SIGSTOP)
    try:
        os.killpg(victim.pid, signal.SIGKILL)
        yield
    finally:
        installation.process.send_signal(signal.SIGCONT)
    wait_for(lambda: installation.child(name) not in (None, victim))


def broker_of(installation):
    return redis.Redis(unix_socket_path=str(installation.home / "sockets/valkey.sock"))


def search_by_meaning(client, query):
    """A web process that met an outage refuses such searches until one of its probes is answered."""

    def hits():
        with contextlib.suppress(Unavailable):
            return client.search(query, mode="semantic")

    return wait_for(hits, every=0.5)


def try_to_fail_every_acknowledgement(installation):
    """Kill the broker while the worker holds a message for each of its processes, and say whether all of those failed.

    They do not if a process is suspended in the middle of a task, or if the worker notices the broker's death first.
    """
    broker, pool = broker_of(installation), installation.child("quick").children()
    wait_for(lambda: installation.health()["status"] == "ok" and not broker.llen("quick"))
    wanted = installation.output.count("Couldn't ack") + len(pool)
    for process in pool:
        process.suspend()  # A message is acknowledged when one of them starts on it.
    wait_for(lambda: broker.llen("quick") > len(pool))

    with dead(installation, "valkey-server"):
        for process in pool:
            process.resume()
        with contextlib.suppress(TimeoutError):
            wait_for(lambda: installation.output.count("Couldn't ack") >= wanted, 5)
    return installation.output.count("Couldn't ack") >= wanted


def test_a_worker_goes_on_after_the_broker_died_with_all_its_messages_unacknowledged(installation):
    api = installation.api("acknowledgements")

    wait_for(lambda: try_to_fail_every_acknowledgement(installation), RECOVERY_SECONDS)

    api.store([{"content": "Refunds take five days"}])
    api.wait_until_indexed(45)
    assert api.search("refunds", "SEMANTIC")


def test_every_acknowledged_write_is_there_once_and_searchable(installation, provider, record_property):
    api = installation.api("faults")
    client = Teamlore(installation.url, api.token, retries=0)
    writer = Writer(client)
    writer.start()
    writer.wait_for_writes()

    for name in ("quick", "slow", "valkey-server"):
        with dead(installation, name):
            refusals = writer.refusals
            writer.wait_for_writes(20)
            assert writer.refusals == refusals
    for name in ("granian", "postgres"):
        with dead(installation, name):
            refusals = writer.refusals
            wait_for(lambda refusals=refusals: writer.refusals > refusals + 3)
            if name == "postgres":
                with pytest.raises(Unavailable, match="database is not answering"):
                    client.stats()
        writer.wait_for_writes()
    broker_of(installation).flushall()
    for provider.fault in ("hang", 429, "nonsense"):
        calls = len(provider.requests)
        writer.wait_for_writes(20)
        assert client.search("memory")
        assert len(provider.requests) > calls
    provider.fault, recovered_at = None, time.monotonic()
    writer.wait_for_writes()
    writer.stopping.set()
    writer.join()

    unfinished = "SELECT FROM index_embeddingjob UNION ALL SELECT FROM runs_run WHERE due_at IS NOT NULL"
    wait_for(lambda: not installation.sql(unfinished), RECOVERY_SECONDS, every=0.5)
    seconds = time.monotonic() - recovered_at
    words = installation.sql(r"SELECT substring(content FROM 'w\d+x') FROM memories_memory")
    stored = Counter(word for (word,) in words if word)
    texts = [word for sort in ("memory", "message", "run") for word in writer.acknowledged[sort]]
    counts = {sort: len(words) for sort, words in writer.acknowledged.items()}
    lost, twice = sum(not stored[word] for word in texts), sum(count > 1 for count in stored.values())
    record_property("acknowledged under faults", f"{counts}; {writer.refusals} refused as unavailable")
    record_property(
        "outcome", f"{lost} lost; {twice} stored twice; all searchable {seconds:.0f} s after the last fault"
    )

    assert (lost, twice) == (0, 0)
    assert client.recall_key("n", scope="workspace").value == len(writer.acknowledged["increment"])
    for word in texts[::10]:
        assert any(word in hit.memory.content for hit in search_by_meaning(client, word))
    failures = httpx2.get(
        f"{installation.url}/metrics", headers={"Authorization": f"Bearer {installation.first_token}"}
    )
    assert 'provider="embedder"} 0.0' not in failures.text
    assert not any(secret in installation.output.partition("Ctrl-C")[2] for secret in (api.token, "Memory w", "Run w"))


def test_one_teams_bulk_load_does_not_hold_up_anothers(installation):
    loader, other = installation.api("loader"), installation.api("other")
    loader.store([{"content": f"Bulk note {number}"} for number in range(4000)])

    other.store([{"content": "Refunds take five days"}])
    other.wait_until_indexed()

    assert loader("{ memoryStats { pending } }")["pending"] > 0


def kill(installation, name):
    with dead(installation, name):
        pass


def test_learning_that_is_killed_halfway_stores_each_finding_once(installation, provider, monkeypatch):
    client = Teamlore(installation.url, installation.api("learning").token)
    finding = {
        "statement": "The user keeps zebrafish in Tartu.",
        "kind": "fact",
        "message": 1,
        "replaces": None,
        "link": None,
    }
    monkeypatch.setattr(provider, "reply", lambda data: {"findings": [finding]})
    provider.fault = "hang"
    learning = client.learn([{"role": "user", "content": "I keep zebrafish in Tartu."}])
    wait_for(lambda: installation.sql("SELECT FROM learning_learning WHERE attempts > 0"), every=0.02)

    kill(installation, "slow")
    provider.fault = None

    wait_for(lambda: client.learning(learning.id).state == "done", RECOVERY_SECONDS)
    assert [each.content for each in client.memories(without_kinds=["message"]).items] == [finding["statement"]]


def test_an_erasure_that_is_killed_halfway_is_undone_whole_and_can_be_repeated(installation):
    api = installation.api("erasure", "curator")
    client = Teamlore(installation.url, api.token, retries=0)
    client.for_end_user("ann").add_all([{"content": f"Zebrafish {number}"} for number in range(200)])
    count = "SELECT count(*) FROM memories_memory m JOIN index_termlist ON m.id = memory_id WHERE end_user = 'ann'"

    with installation.connect() as blocker, ThreadPoolExecutor() as threads:
        blocker.execute("BEGIN; LOCK teams_auditentry")  # It is written last, once the memories are deleted.
        erasing = threads.submit(client.erase_end_user, "ann")
        wait_for(
            lambda: installation.sql(
                "SELECT FROM pg_stat_activity WHERE wait_event = 'relation' AND query LIKE 'INSERT%auditentry%'"
            )
        )
        kill(installation, "granian")
        assert isinstance(erasing.exception(), Unavailable)
    wait_for(installation.health)

    assert installation.sql(count) == [(200,)]
    assert (client.erase_end_user("ann"), installation.sql(count)) == (200, [(0,)])


def test_a_model_switch_that_is_killed_halfway_ends_with_every_memory_in_the_new_model(installation, provider):
    api = installation.api("switch")
    api.store([{"content": f"Note w{number}x"} for number in range(600)])
    wait_for(lambda: not installation.sql("SELECT FROM index_embeddingjob LIMIT 1"), RECOVERY_SECONDS)
    of_team = "team_id = (SELECT id FROM teams_team WHERE name = 'switch')"
    installation.sql(f"UPDATE index_space SET model = 'openai:earlier' WHERE {of_team}")

    wait_for(lambda: installation.sql("SELECT FROM index_embeddingjob WHERE claim IS NOT NULL LIMIT 1"), every=0.01)
    kill(installation, "quick")
    installation.sql("UPDATE index_embeddingjob SET due_at = now()")  # The dead worker's leases run out.
    assert "Note w7x" in [hit["content"] for hit in api.search("w7x", "SEMANTIC")]

    spaces = (
        f"SELECT model, (SELECT count(*) FROM index_embedding WHERE space_id = id) FROM index_space WHERE {of_team}"
    )
    wait_for(lambda: installation.sql(spaces) == [("openai:embedder", 600)], RECOVERY_SECONDS)
