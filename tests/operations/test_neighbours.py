"""One caller beside another."""

import io
import json

import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from apps.core import fair_share, limits, work
from apps.documents import ingesting
from apps.documents.models import Document
from apps.index import jobs
from apps.memories.conversations import clear_agent
from apps.memories.inputs import MemoryFilter
from apps.memories.models import Memory
from apps.memories.writing.erasing import delete_memories
from apps.runs import processing
from apps.runs.inputs import RunReport
from apps.runs.models import Run
from apps.runs.reporting import report_run
from apps.teams.agents import AgentReference
from apps.transfer.exporting import export_team
from apps.transfer.importing import import_team
from project.web import sizes
from tests.support.cast import (
    bearer,
    cast_member,
    keep_trying,
    listed,
    post_graphql,
    remember,
    remember_all,
    tables_holding,
)
from tests.support.documents import finish, upload
from tests.support.runs import report

SWELLING = [1e300] * 1000


def error_of(reply):
    [error] = reply["errors"]
    return error["extensions"]["code"], error["message"]


def hand_in(actor, run_id, **fields):
    return report_run(actor, RunReport(run_id=run_id, **{"status": "failed", "title": "Check"} | fields))


def test_a_run_whose_numbers_postgres_writes_out_is_processed(agent):
    run = report(agent, status="failed", steps=[{"id": "sum", "output": SWELLING}])

    assert (run.state, run.lesson is not None) == ("done", True)


def test_an_export_with_such_numbers_imports(admin, outsider):
    remember(admin, "Large", metadata={"numbers": SWELLING})
    export_team(admin, file := io.BytesIO())

    import_team(outsider, io.BytesIO(file.getvalue()))

    assert Memory.objects.get(team_id=outsider.team_id).metadata == {"numbers": [10**300] * 1000}


def test_a_row_that_cannot_even_be_given_up_is_set_aside_and_stops_no_other(agent, outsider):
    Run.objects.filter(pk=hand_in(agent, "broken").pk).update(report={"status": "unheard of"})
    hand_in(outsider, "sound")

    keep_trying(processing.process_due_runs)

    assert [(run.state, bool(run.error)) for run in Run.objects.order_by("run_id")] == [
        ("failed", True),
        ("done", False),
    ]


def test_the_team_that_has_had_the_least_time_goes_next(agent, outsider, monkeypatch):
    monkeypatch.setattr(work, "worker_time", fair_share.WorkerTime())
    for number in range(5):
        hand_in(agent, f"many {number}")
    hand_in(outsider, "one")
    order = []

    def note(run):
        order.append(run.run_id)
        Run.objects.filter(pk=run.pk).update(due_at=None)

    work.work_through(Run.objects.all(), note, note)

    assert (order[:2], len(order)) == (["many 0", "one"], 6)


def test_long_texts_are_embedded_one_at_a_time_and_never_by_the_last_free_worker(agent, outsider):
    remember_all(agent, [f"{number} " + "word " * 19_000 for number in range(3)])
    line = remember(outsider, "Refunds take five days")

    assert jobs.claim_batch(takes_bulk=False).memory_ids == [line.pk]
    assert jobs.claim_batch(takes_bulk=False) is None
    assert len(jobs.claim_batch().memory_ids) == 1


@pytest.mark.parametrize("is_staged", [False, True])
def test_clearing_an_agent_covers_its_uploads_and_runs_that_are_waiting(curator, teammate, is_staged):
    scout = cast_member("acme", "agent", agent_id="scout")
    upload(scout, "notes.txt", "Zebrafish notes")
    upload(teammate, "other.txt", "Another's notes")
    hand_in(scout, "r1", title="Feed the zebrafish")
    if is_staged:
        ingesting.read_due_uploads()

    clear_agent(curator, AgentReference(agent_id="scout"))
    finish()
    processing.process_due_runs()

    assert (listed(curator), tables_holding("zebrafish")) == (["Another's notes"], [])


def test_a_filter_spares_the_uploads_that_it_may_not_mean_or_may_not_touch(curator, agent, teammate, brand_b):
    upload(agent, "notes.txt", "Notes", tags=["brand-a"])

    delete_memories(curator, MemoryFilter(source="notes.txt", contains="other words"))
    for actor in (teammate, brand_b):
        delete_memories(actor, MemoryFilter(source="notes.txt"))
    assert Document.objects.exists()

    delete_memories(agent, MemoryFilter(source="notes.txt"))
    assert not Document.objects.exists()


@pytest.mark.parametrize(
    "document",
    [
        "{ memories { edges { node {" + " ".join(f"a{n}: content" for n in range(40)) + "} } } }",
        "{" + " ".join(f"a{n}: memories {{ edges {{ node {{ metadata }} }} }}" for n in range(40)) + "}",
    ],
    ids=["fields", "pages"],
)
def test_a_reply_that_aliases_swell_is_refused_but_a_plain_page_is_not(agent, monkeypatch, document):
    monkeypatch.setattr(limits, "REPEATED_REPLY_CHARACTERS", 10_000)
    remember_all(agent, [f"{number} {'word ' * 200}" for number in range(20)], metadata={"note": "x" * 1000})

    assert error_of(post_graphql(agent, document))[0] == "LIMIT_EXCEEDED"
    assert "errors" not in post_graphql(agent, "{ memories { edges { node { content metadata } } } }")


def test_pages_within_a_page_are_weighed_before_they_are_loaded(agent, monkeypatch):
    monkeypatch.setattr(limits, "NESTED_PAGE_CHARACTERS", 1000)
    remember_all(agent, [f"{number} {'word ' * 200}" for number in range(2)])

    reply = post_graphql(agent, "{ memories { edges { node { revisions(first: 500) { totalCount } } } } }")

    assert "pages within this page" in error_of(reply)[1]


def test_a_long_list_is_refused_before_its_items_are_looked_at(agent):
    document = "mutation($all: [MemoryInput!]!) { storeMemories(inputs: $all) { created } }"

    assert error_of(post_graphql(agent, document, all=[{"wrong": 1}] * 5000))[0] == "LIMIT_EXCEEDED"


@pytest.mark.parametrize("path", ["/graphql", "/mcp", "/api/v1/memory"])
def test_a_body_of_too_many_values_is_refused_unparsed_at_every_door(agent, path):
    response = Client().post(path, "[" + "{}," * 1_100_000, "application/json", headers=bearer(agent))

    assert (response.status_code, b"LIMIT_EXCEEDED" in response.content) == (413, True)


@given(st.lists(st.text('a,[{"\\', max_size=6), min_size=3, max_size=12))
def test_what_stands_inside_a_string_is_no_value(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sizes, "_PIECE_BYTES", 3)
        for limit, is_over in [(len(texts), False), (len(texts) - 1, True)]:
            patch.setattr(limits, "REQUEST_VALUES", limit)
            assert sizes._has_too_many_values(json.dumps(texts).encode()) == is_over
