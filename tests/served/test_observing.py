import httpx2
from prometheus_client.parser import text_string_to_metric_families
from teamlore import Teamlore

from tests.support.installation import Installation, wait_for


def get(served, path, token):
    return httpx2.get(f"{served.url}{path}", headers={"Authorization": f"Bearer {token}"})


def test_metrics_add_up_across_processes_and_are_for_admins(served):
    admin, agent = served.api("metrics", "admin").token, served.api("metrics").token

    def read():
        families = text_string_to_metric_families(get(served, "/metrics", admin).text)
        return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}

    before = read()
    for _ in range(20):  # Each on a new connection, which either process may take.
        get(served, "/api/v1/memory/junk", agent)
    Teamlore(served.url, agent).add("A proposal")
    gain = {series: count - before.get(series, 0) for series, count in read().items()}

    assert gain["teamlore_requests_total", "/api/v1/memory/<id>", "404"] == 20
    assert gain["teamlore_request_duration_seconds_count", "/api/v1/memory/<id>"] == 20
    assert gain["teamlore_errors_total", "NOT_FOUND"] == 20
    assert gain["teamlore_review_queue",] >= 1
    assert read()["teamlore_oldest_proposal_age_seconds",] > 0
    assert ("teamlore_backlog_age_seconds", "embedding") in gain
    assert [get(served, "/metrics", token).status_code for token in ("junk", agent)] == [401, 403]


def test_the_doctor_finds_a_running_server_well_despite_a_bad_upload(served):
    with Teamlore(served.url, served.api("patients").token) as client:
        document = client.upload_text("empty.csv", "name,price\n")
        wait_for(lambda: client.document(document.id).state == "failed")
    wait_for(lambda: served.health()["status"] == "ok")

    report = served.run("doctor").stdout

    # Not every mirror of conda-forge has the pgvector that a new installation asks for.
    is_old = served.sql("SELECT FROM pg_extension WHERE extname = 'vector' AND extversion IN ('0.8.0', '0.8.1')")
    verdicts = [line.split()[0] for line in report.splitlines()]
    assert verdicts == ["ok", "warning" if is_old else "ok", *["ok"] * 7]
    assert "1 under Documents in patients" in report


def test_the_doctor_names_each_problem_and_its_cure():
    with Installation(TEAMLORE_LLM="openai:small", OPENAI_API_KEY="", TEAMLORE_EMBEDDER="remote") as installation:
        done = installation.run("doctor")

    assert done.returncode == 1
    for cure in ("Run `teamlore serve`", "Set OPENAI_API_KEY", "Set it to local"):
        assert cure in done.stdout
