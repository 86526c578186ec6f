"""The real server, broker, worker and model."""

import json
import stat

from tests.support.installation import Api, wait_for


def test_the_first_start_keeps_a_working_token_for_its_owner_alone(served):
    kept = json.loads((served.home / "client.json").read_text())

    assert Api(served.port, kept["token"])("{ viewer { team role } }") == {"team": "default", "role": "ADMIN"}
    assert kept["token"] in served.output
    assert {stat.S_IMODE((served.home / name).stat().st_mode) for name in ("client.json", "secret_key")} == {0o600}


def test_a_worker_embeds_what_is_stored_and_counts_its_use(served):
    api = served.api("main job")
    [memory_id, _] = api.store([{"content": "Refunds take five days"}, {"content": "The cat sleeps on the sofa"}])

    api.wait_until_indexed()

    assert api.search("getting money back", "SEMANTIC")[0]["id"] == memory_id
    wait_for(lambda: api("query($id: ID!) { memory(id: $id) { accessCount } }", id=memory_id)["accessCount"] == 1)


def test_health_reports_every_part(served):
    wait_for(lambda: served.health()["status"] == "ok")

    assert served.health().keys() == {"status", "database", "broker", "worker", "disk", "backlog_age_seconds"}


def test_only_the_web_server_listens_on_the_network(served):
    connections = [each for process in served.own_processes() for each in process.net_connections("inet")]

    assert {each.laddr.port for each in connections if each.status == "LISTEN"} == {served.port}


def test_tokens_and_users_are_managed_while_it_runs(served):
    token = served.run("token", "create", "--team", "cli", "--role", "agent", "--agent", "bot", "--tag", "A").stdout
    created = served.run(
        "user", "create", "pat", "--team", "cli", "--role", "curator", "--password-stdin", stdin="a long phrase\n"
    )

    assert Api(served.port, token.strip())("{ viewer { agentId allowedTags } }") == {
        "agentId": "bot",
        "allowedTags": ["a"],
    }
    assert created.returncode == 0
    assert served.run("user", "list", "--team", "cli").stdout.split() == ["NAME", "ROLE", "pat", "curator"]


def test_a_second_serve_on_the_same_home_gets_one_line(served):
    refused = served.run("serve", "--port", served.port + 1)

    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "already running" in refused.stderr
