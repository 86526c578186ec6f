import os
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from project.installation.home import Home
from project.local.children import SUPERVISED_HOME, kill_leftovers
from project.local.services import claimed_address, free_address
from tests.support.installation import Installation, free_port, run, wait_for
from tests.support.migrated import copy_migrated_database

# Its last thread takes a while to give back its memory, and holds the port meanwhile.
BUSY_LISTENER = """
import socket, sys, threading, time
listener, memory = socket.create_server(("127.0.0.1", int(sys.argv[1]))), b"x" * 2**29
for _ in range(30):
    threading.Thread(target=time.sleep, args=[60]).start()
print(flush=True)
"""


@pytest.fixture
def installation():
    with Installation(TEAMLORE_WORKERS="1", TEAMLORE_WEB_WORKERS="1") as installation:
        yield installation


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_it_outlives_its_children_and_its_own_killing_and_then_stops_cleanly(installation):
    api = installation.api("made before any serve")
    installation.start()

    for name in ("quick", "valkey-server", "granian", "postgres"):
        killed = installation.child(name)
        killed.kill()
        wait_for(lambda name=name, killed=killed: installation.child(name) not in (None, killed))
    wait_for(lambda: installation.health().get("status") == "ok")
    api.store([{"content": "Refunds take five days"}])

    orphans = [installation.child(name) for name in ("quick", "valkey-server", "granian")]
    postgres = installation.child("postgres")
    installation.process.kill()
    installation.process.wait()
    installation.environment["HF_HUB_OFFLINE"] = "1"
    installation.start()
    assert not any(map(is_running, orphans))
    assert "Login" not in installation.output
    api.wait_until_indexed()
    assert len(api.search("money back", "SEMANTIC")) == 1

    everything = [postgres, *installation.processes()]
    installation.process.send_signal(signal.SIGINT)
    assert installation.process.wait(60) == 0
    wait_for(lambda: not any(map(is_running, everything)), 5)


def test_health_tells_of_a_stopped_worker_whose_work_is_done_when_it_returns(installation):
    copy_migrated_database(installation.home)
    api = installation.start().api("team")
    worker = installation.child("quick")
    wait_for(lambda: installation.health()["status"] == "ok")

    os.killpg(worker.pid, signal.SIGSTOP)
    try:
        api.store([{"content": "Refunds take five days"}])
        wait_for(lambda: installation.health()["worker"] == "down")
        assert installation.health()["backlog_age_seconds"] > 0
        assert len(api.search("refunds")) == 1
    finally:
        os.killpg(worker.pid, signal.SIGCONT)

    api.wait_until_indexed()
    wait_for(lambda: installation.health()["status"] == "ok")


def test_a_busy_port_gets_one_line(installation):
    with socket.create_server(("127.0.0.1", installation.port)):
        refused = installation.run("serve", "--port", installation.port)

    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "already in use" in refused.stderr


def test_of_two_servers_that_start_at_once_on_one_port_the_second_refuses(installation):
    with claimed_address("127.0.0.1", installation.port):  # As a `serve` that is not listening yet.
        refused = installation.run("serve", "--port", installation.port)

    assert refused.returncode == 1
    assert "already in use" in refused.stderr


def test_the_port_is_free_as_soon_as_a_killed_servers_leftovers_are_gone(tmp_path):
    port = free_port()
    for _ in range(5):
        leftover = subprocess.Popen(
            [sys.executable, "-c", BUSY_LISTENER, str(port)],
            env=os.environ | {SUPERVISED_HOME: str(tmp_path)},
            stdout=subprocess.PIPE,
        )
        with leftover:
            leftover.stdout.readline()
            kill_leftovers(Home(tmp_path))

            assert free_address("127.0.0.1", port) == "127.0.0.1"


def test_a_failed_download_gets_one_line(installation, tmp_path):
    with socket.socket() as closed:  # Bound and not listening, so it is ours and refuses.
        closed.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
        installation.environment |= {"HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": hub}
        refused = installation.run("serve", "--port", free_port())

    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1), refused.stderr
    assert "Could not download the model" in refused.stderr


def test_loading_the_application_leaves_nothing_that_a_fork_would_break(installation):
    report = "import project.asgi, psutil; own = psutil.Process(); print(own.num_threads(), own.net_connections('all'))"

    assert run(sys.executable, "-c", report, env=installation.env) == "1 []\n"
