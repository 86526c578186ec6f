"""A revert, or a token's revocation, also stops the writes that a worker has not made yet."""

import pytest

from apps.core.actor import Role
from apps.core.errors import Conflict
from apps.learning.findings import learn_from_due_conversations
from apps.memories.history.reverting import preview_revert, revert_writes
from apps.memories.history.writes import Writes
from apps.runs.inputs import RunReport
from apps.runs.processing import process_due_runs
from apps.runs.reporting import report_run
from apps.teams.tokens import TokenReference, revoke_token
from tests.support import documents
from tests.support.cast import cast_member, graphql, listed
from tests.support.learning import finding, hand_over

WRITE = {"key": "plan", "scope": "workspace"}


def queue_run(actor):
    steps = [{"id": "decide", "output": "written late", "persistent_memory": {"writes": [WRITE]}}]
    report_run(actor, RunReport(run_id="bad", status="failed", title="Written late", steps=steps))


def queue_upload(actor):
    documents.upload(actor, "notes.md", "Written late", run_id="bad")


def queue_learning(actor):
    hand_over(actor, "My letter, written by hand, is late", run_id="bad")


def do_all_work():
    process_due_runs()
    learn_from_due_conversations()
    documents.finish()


def late_writes(curator):
    return listed(curator, contains="written late")


@pytest.fixture
def scout(db, llm):
    llm.reply = lambda data: {"findings": [finding("Written late")]}
    return cast_member("acme", Role.AGENT, agent_id="scout")


@pytest.fixture(params=[("run", queue_run), ("upload", queue_upload), ("learning", queue_learning)], ids=lambda p: p[0])
def queued(request, scout):
    """The kind of work that waits."""
    kind, queue = request.param
    queue(scout)
    return kind


def test_work_that_nobody_stops_is_done(queued, curator):
    do_all_work()

    assert late_writes(curator)


@pytest.mark.parametrize("named_by", ["run_id", "agent_id", "token_id"])
def test_a_revert_lists_waiting_work_and_its_writes_never_arrive(queued, scout, curator, named_by):
    writes = Writes(**{named_by: {"run_id": "bad", "agent_id": "scout", "token_id": scout.token}[named_by]})

    assert [work.kind for work in preview_revert(curator, writes).pending_work] == [queued]
    revert_writes(curator, writes)
    do_all_work()

    assert late_writes(curator) == []


def test_a_preview_stops_nothing(queued, curator):
    preview_revert(curator, Writes(run_id="bad"))
    do_all_work()

    assert late_writes(curator)


def test_work_that_is_done_between_a_preview_and_its_revert_is_reverted_too(queued, curator):
    previewed = preview_revert(curator, Writes(run_id="bad"))
    do_all_work()
    same_span = Writes(run_id="bad", until=previewed.until)

    with pytest.raises(Conflict):
        revert_writes(curator, same_span, seen=previewed.etag)
    revert_writes(curator, same_span)

    assert late_writes(curator) == []


def test_a_revoked_tokens_work_is_never_done(queued, scout, admin):
    revoke_token(admin, TokenReference(id=scout.token))
    do_all_work()

    assert late_writes(admin) == []


def test_a_curator_of_another_scope_stops_nothing(queued, brand_a, curator):
    assert revert_writes(brand_a, Writes(run_id="bad")).pending_work == []
    do_all_work()

    assert late_writes(curator)


def test_a_document_keeps_its_version_when_the_next_is_reverted_unread(scout, curator):
    documents.ingest(scout, "notes.md", "The first version")
    queue_upload(scout)

    revert_writes(curator, Writes(run_id="bad"))
    do_all_work()

    assert listed(curator) == ["The first version"]


def test_graphql_lists_the_work(scout, curator):
    queue_upload(scout)

    preview = graphql(curator, '{ revertPreview(input: {runId: "bad"}) { pendingWork { kind name } } }')

    assert preview["pendingWork"] == [{"kind": "UPLOAD", "name": "notes.md"}]
