"""Whole stories, with the real workers."""

import json

import pytest
from teamlore import Teamlore, WorkspaceMemoryTool

from tests.support.installation import wait_for


@pytest.fixture
def client(served, request):
    with Teamlore(served.url, served.api(request.node.name).token) as client:
        yield client


def processed(client, run):
    wait_for(lambda: client.get_run(run.run_id).state == "done")


def test_a_price_watcher_reports_only_changes(client):
    def check(prices):
        with client.run("Check competitors' prices", agent_id="watcher"):
            known = client.context("What do our competitors charge?", agent_id="watcher").text
            news = [
                line
                for firm, price in prices.items()
                if (line := f"The competitor {firm} charges ${price}.") not in known
            ]
            for line in news:
                client.add(line, agent_id="watcher")
        wait_for(lambda: not client.stats().pending)
        return news

    assert len(check({"Acme": 49, "Globex": 99})) == 2
    assert check({"Acme": 49, "Globex": 99}) == []
    assert check({"Acme": 59, "Globex": 99}) == ["The competitor Acme charges $59."]


def test_an_agent_that_failed_is_told_why_on_its_next_run(client):
    with pytest.raises(TimeoutError), client.run("Scrape prices", agent_id="scout") as first:
        raise TimeoutError("the pricing page took over 30 s")
    processed(client, first)

    with client.run("Scrape prices", agent_id="scout") as second:
        context = client.context("Scrape today's prices", agent_id="scout")

    assert "TimeoutError: the pricing page took over 30 s" in context.text
    told = client.graphql(
        "query($run: ID!) { receipts(runId: $run) { edges { node { memory { tier } } } } }", run=second.run_id
    )
    assert told["receipts"]["edges"] == [{"node": {"memory": {"tier": "FAILURES"}}}]


def test_a_workflow_builds_on_what_its_last_run_stored(client):
    tool, seen = WorkspaceMemoryTool(client, workflow_id="analysis"), []

    for score in (70, 80, 75):
        with client.run("Analyse Acme", workflow_id="analysis"):
            seen.append(json.loads(tool({"action": "recall", "key": "acme_scores"})).get("value"))
            tool(
                json.dumps(
                    {"action": "store", "key": "acme_scores", "value": score, "merge": "append", "confidence": 90}
                )
            )

    assert seen == [None, [70], [70, 80]]
    assert json.loads(tool({"action": "search", "query": "Acme scores"}))[0]["value"] == [70, 80, 75]
    assert "error" in json.loads(tool({"action": "store", "key": "acme_scores", "value": 1, "merge": "max"}))


def test_scores_are_tracked_across_runs_in_their_order(client):
    write = {
        "key": "score_{{input.company_name}}",
        "valuePath": "total_score",
        "category": "outcome",
        "scope": "pipeline",
    }

    for company, score in [("Acme", 70), ("Globex", 40), ("Acme", 85)]:
        with client.run("Score a company", workflow_id="scoring", input={"company_name": company}) as run:
            run.step("score-company", {"total_score": score}, writes=[write | {"confidence": 85}])
    processed(client, run)

    assert {each.key: each.value for each in client.memories(workflow_id="scoring").items} == {
        "score_Acme": 85,
        "score_Globex": 40,
    }
    assert len(client.entity_facts("scoring")) == 2


def test_a_workspace_preference_reaches_every_workflow(client):
    icp = {"industry": "SaaS", "minEmployees": 50}
    client.store_key("target_icp", icp, scope="workspace", kind="preference")

    for workflow in ("outreach", "scoring"):
        tool = WorkspaceMemoryTool(client, workflow_id=workflow)
        assert json.loads(tool({"action": "recall", "key": "target_icp", "scope": "workspace"}))["value"] == icp
