import json
import subprocess

import pytest

from tests.support.installation import ApiError


@pytest.fixture(scope="module")
def token(served):
    return served.api("command line", "curator").token


@pytest.fixture
def run(served, token):
    return lambda *arguments, **options: served.run(*arguments, "--url", served.url, "--token", token, **options)


def test_add_search_and_stats(run):
    assert run("add", "Refunds take \x1b[31mfive days", "--tag", "billing", "--tier", "facts").returncode == 0
    assert json.loads(run("add", "-", "--json", stdin="The cat sleeps\n").stdout)["content"] == "The cat sleeps"

    table = run("search", "refunds", "--tag", "billing").stdout

    assert table.split()[:4] == ["SCORE", "TIER", "ID", "TEXT"]
    assert ("five days" in table, "\x1b" in table) == (True, False)
    assert json.loads(run("stats", "--json").stdout)["total"] == 2


def test_feedback_is_set_listed_and_cleared(run):
    def feedback(*arguments):
        return run("use-cases", "feedback", *arguments).stdout

    feedback("set", "leads", "42", "--status", "not_fit", "--reason", "too small")

    assert feedback("get", "leads", "42").split()[6:9] == ["42", "not_fit", "block"]
    assert [each["reasons"] for each in json.loads(feedback("list", "leads", "--json"))] == [["too small"]]
    assert json.loads(feedback("clear", "leads", "42", "--json"))["status"] == "unreviewed"


def test_on_the_servers_machine_it_needs_no_settings(served):
    assert served.run("stats").stdout.startswith("MEMORIES")


def test_the_local_token_goes_to_no_other_url(served):
    refused = served.run("stats", "--url", served.url.replace("127.0.0.1", "localhost"))

    assert "needs a token" in refused.stderr


def test_making_a_team_is_said_once(served):
    said = [served.run("token", "create", "--team", "defualt", "--role", "agent").stderr for _ in range(2)]

    assert said == ["Made the new team 'defualt'.\n", ""]


def test_an_error_is_one_line_and_a_failing_status(run):
    refused = run("search", "refunds", "--limit", "101")

    assert (refused.returncode, refused.stderr.count("\n"), refused.stdout) == (1, 1, "")


def test_a_search_with_curl(served, run, token):
    run("add", "A competitor changed its pricing", "last quarter")
    body = '{"query": "competitor pricing changes last quarter", "limit": 5}'
    headers = ["-H", f"Authorization: Bearer {token}", "-H", "Content-Type: application/json"]

    reply = subprocess.check_output(
        ["curl", "-s", "-X", "POST", f"{served.url}/api/v1/memory/search", *headers, "-d", body]
    )

    assert json.loads(reply)["data"][0]["memory"]["content"].startswith("A competitor")


def test_a_memory_is_edited(served):
    token = ["--token", served.api("editing").token]
    id = json.loads(served.run("add", "Five days", "--tag", "a", "--json", *token).stdout)["id"]

    edited = json.loads(served.run("edit", id, "-", "--json", *token, stdin="Three days\n").stdout)

    assert (edited["content"], edited["tags"], edited["revision"]) == ("Three days", ["a"], 2)
    assert "what to change" in served.run("edit", id, *token).stderr


def test_a_team_is_made_renamed_listed_and_deleted_after_a_question(served):
    assert served.run("team", "create", "north").returncode == 0
    api = served.api("north")
    api.store([{"content": "Refunds take five days"}])
    assert served.run("team", "rename", "north", "south").returncode == 0
    assert ["south", "0", "1"] in [line.split()[:3] for line in served.run("team", "list").stdout.splitlines()]

    declined = served.run("team", "delete", "south", stdin="n\n")
    assert (declined.returncode, "memories: 1\n" in declined.stdout, len(api.search("refunds"))) == (1, True, 1)
    assert served.run("team", "delete", "south", "--yes").returncode == 0

    with pytest.raises(ApiError, match="token"):
        api.search("refunds")
