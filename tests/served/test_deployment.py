"""The commands of docker-compose.yml, as separate processes against servers that they do not own."""

import subprocess
from pathlib import Path

import httpx2
import pytest
import yaml
from teamlore import Teamlore

from tests.support.installation import TEAMLORE, Installation, free_port, wait_for

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]
RATE = 300


def command_of(service):
    return [TEAMLORE, *SERVICES[service]["command"][1:]]


def is_up(url):
    try:
        return httpx2.get(f"{url}/healthz").json()["status"] == "ok"
    except httpx2.TransportError:
        return False


@pytest.fixture(scope="module")
def deployment(served):
    served.sql("CREATE DATABASE deployed")
    settings = {
        "DATABASE_URL": f"postgres://teamlore@/deployed?host={served.home}/sockets",
        "REDIS_URL": f"unix://{served.home}/sockets/valkey.sock?virtual_host=1",
        **{"TEAMLORE_RATE_LIMIT": str(RATE), "TEAMLORE_WEB_WORKERS": "1", "TEAMLORE_WORKERS": "1"},
    }
    with Installation(**settings) as installation:
        assert "teamlore migrate" in installation.run("scheduler").stderr
        subprocess.run(command_of("migrate"), env=installation.env, check=True)
        ports = [free_port(), free_port()]
        webs = [[*command_of("web"), "--host=127.0.0.1", f"--port={port}"] for port in ports]
        commands = [
            *webs,
            command_of("worker"),
            command_of("worker"),
            command_of("slow-worker"),
            command_of("scheduler"),
        ]
        processes = [subprocess.Popen(command, env=installation.env) for command in commands]
        try:
            urls = [f"http://127.0.0.1:{port}" for port in ports]
            wait_for(lambda: all(map(is_up, urls)), 180)
            yield installation, urls
        finally:
            for process in processes:
                process.terminate()
            for process in processes:
                process.wait(60)
            served.sql("DROP DATABASE deployed WITH (FORCE)")


def test_what_one_web_process_takes_the_other_finds(deployment):
    installation, urls = deployment
    token = installation.api("team").token
    first, second = (Teamlore(url, token) for url in urls)

    document = first.upload_text("refunds.md", "# Refunds\nThey take five days.")

    wait_for(lambda: second.document(document.id).state == "ready", every=0.5)
    assert "five days" in second.search("money back", mode="semantic")[0].memory.content
    assert not (installation.home / "postgres").exists()


def test_a_tokens_rate_is_shared_by_processes_and_doors(deployment):
    installation, urls = deployment
    token, other = installation.api("team").token, installation.api("team").token

    with httpx2.Client(headers={"Authorization": f"Bearer {token}"}) as http:
        # Enough to fill one minute's allowance, even if they straddle two.
        replies = (http.get(f"{urls[number % 2]}/api/v1/memory/junk") for number in range(2 * RATE + 1))
        sent, refused = next((sent, reply) for sent, reply in enumerate(replies) if reply.status_code == 429)
        others = [http.post(f"{urls[0]}/{door}", json={}).status_code for door in ("graphql", "mcp")]

    assert sent >= RATE
    assert (refused.json()["error"]["code"], 1 <= int(refused.headers["Retry-After"]) <= 60) == ("RATE_LIMITED", True)
    assert others == [429, 429] or refused.headers["Retry-After"] == "1"
    assert Teamlore(urls[0], other).stats().failed == 0
