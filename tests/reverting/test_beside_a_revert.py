"""What other connections can do while a revert is under way."""

import pytest

from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from apps.core.database import execute
from apps.documents.review import DocumentPromotion, promote_document
from apps.memories.history import planning, reverting
from apps.memories.history.reverting import revert_writes
from apps.memories.history.writes import Writes
from apps.memories.indexing.embedding import embed_next_batch
from apps.memories.keys.values import KeyReference, recall
from apps.memories.stats.access import add_accesses
from tests.reverting.test_reverting import count
from tests.support.cast import at_once, embed_all, found, listed, remember_all
from tests.support.documents import ingest

pytestmark = pytest.mark.django_db(transaction=True)


def without_waiting(work):
    """Do the work on another connection, which fails if it has to wait for a lock."""

    def impatiently(_):
        execute("SET lock_timeout = '3s'")
        try:
            return work()
        finally:
            execute("RESET lock_timeout")

    return at_once(1, impatiently)[0]


def interpose(monkeypatch, module, name, *, before=lambda: None, after=lambda: None):
    original = getattr(module, name)

    def interposed(*arguments):
        without_waiting(before)
        result = original(*arguments)
        without_waiting(after)
        return result

    monkeypatch.setattr(module, name, interposed)


def test_reads_and_the_embedder_do_not_wait_for_a_revert(agent, curator, monkeypatch):
    notes = remember_all(agent, [f"Refunds take {days} days" for days in range(20)], run_id="bad")
    count(agent, run_id="bad")
    embed_all()
    remember_all(agent, ["Refunds are not embedded yet"], run_id="bad")
    answers = []

    def read():
        answers.append(build_context(agent, ContextRequest(task="How long do refunds take?", run_id="other")).text)
        answers.append(found(agent, "refunds"))
        answers.append(recall(agent, KeyReference(key="count", scope="workspace")))
        add_accesses({note.pk.hex: 1 for note in notes})
        embed_next_batch()

    interpose(monkeypatch, reverting, "undo_all", after=read)
    revert_writes(curator, Writes(run_id="bad"))

    assert len(answers) == 3
    assert all(answers)
    assert listed(agent) == []


def test_a_document_that_is_promoted_meanwhile_is_left_alone_and_listed(agent, curator, monkeypatch):
    document = ingest(agent, "refunds.md", "Refunds take five days", run_id="bad")
    promotion = DocumentPromotion(id=document.id, tier="facts")
    interpose(monkeypatch, planning, "lock_memories", before=lambda: promote_document(curator, promotion))

    [item] = revert_writes(curator, Writes(run_id="bad")).items

    assert item.remedy == "leave"
    assert listed(agent, tiers=["facts"]) == ["Refunds take five days"]


def test_a_document_that_is_replaced_meanwhile_is_left_alone_and_listed(agent, curator, monkeypatch):
    ingest(agent, "refunds.md", "Refunds take five days", run_id="bad")
    interpose(monkeypatch, planning, "lock_memories", before=lambda: ingest(curator, "refunds.md", "They take nine"))

    [item] = revert_writes(curator, Writes(run_id="bad")).items

    assert (item.remedy, item.reason) == ("leave", "It has been replaced or deleted since.")
    assert listed(agent) == ["They take nine"]
