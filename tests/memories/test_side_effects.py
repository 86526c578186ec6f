"""What follows from a write, a verdict or a deletion obeys scope and trust as the act itself does."""

import pytest

from apps.core.errors import Conflict
from apps.learning.models import ThreadToSummarise
from apps.learning.summaries import summarise_due_threads
from apps.memories.history.restoring import Restorations, restore_all
from apps.memories.inputs import MemoryReference, Promotion, Rejection, SeenMemory
from apps.memories.models import Memory
from apps.memories.review.decisions import Decision, decide
from apps.memories.review.flagging import NewFlag, flag_memory
from apps.memories.review.promoting import keep, promote, reject
from apps.memories.writing.erasing import delete_memory
from tests.support.cast import edit, graphql, listed, remember, remember_all, reread, store
from tests.support.learning import finding, hand_over, learned, set_policy


def delete(actor, memory):
    delete_memory(actor, MemoryReference(id=memory.pk))


def test_a_curators_repeat_ends_nothing_that_only_the_proposal_asked_to_end(agent, curator):
    rule = remember(curator, "Never deploy on Fridays", tier="canonical")
    remember(agent, "Deploy on any day", supersedes=rule.id, expires_at="2999-01-01T00:00Z", metadata={"by": "me"})

    repeat = remember(curator, "Deploy on any day", tier="facts")

    assert repeat.tier == "facts"
    assert repeat.expires_at is None
    assert repeat.metadata == {}
    assert reread(curator, rule).status == "active"


def test_a_curators_repeat_ends_what_the_curator_names(agent, curator):
    rule = remember(curator, "Never deploy on Fridays", tier="canonical")
    remember(agent, "Deploy on any day", supersedes=rule.id)

    remember(curator, "Deploy on any day", tier="facts", supersedes=rule.id)

    assert listed(curator) == ["Deploy on any day"]


@pytest.fixture
def flagged_twice(agent, teammate, curator):
    """A memory as a curator read it, after its first flag and before its second."""
    memory = remember(curator, "Refunds take 5 days", tier="facts")
    read = flag_memory(agent, NewFlag(id=memory.pk, flag="wrong", comment="First"))
    flag_memory(teammate, NewFlag(id=memory.pk, flag="outdated", comment="Second"))
    return read


def flags_of(curator, memory):
    document = "query($id: ID!) { memory(id: $id) { flags { comment } settledFlags { comment } } }"
    reply = graphql(curator, document, id=str(memory.pk))
    return {name: [flag["comment"] for flag in flags] for name, flags in reply.items()}


def test_keeping_a_memory_settles_only_the_flags_that_were_read(flagged_twice, curator):
    keep(curator, SeenMemory(id=flagged_twice.pk, expected_revision=flagged_twice.revision))

    assert flags_of(curator, flagged_twice) == {"flags": ["Second"], "settledFlags": ["First"]}
    assert listed(curator, needs_review=True) == ["Refunds take 5 days"]


def test_correcting_a_memory_settles_only_the_flags_that_were_read(flagged_twice, curator):
    edit(curator, flagged_twice, content="Refunds take 9 days", expected_revision=flagged_twice.revision)

    assert flags_of(curator, flagged_twice) == {"flags": ["Second"], "settledFlags": ["First"]}


def test_the_browser_shows_a_memory_again_that_was_flagged_since(flagged_twice, curator):
    with pytest.raises(Conflict, match="flagged since"):
        decide(curator, Decision(id=flagged_twice.pk, expected_revision=flagged_twice.revision, tier=None, keeps=True))


@pytest.fixture
def summary(admin, agent, llm):
    llm.reply = lambda data: {"summary": "They chose tiles"}
    set_policy(admin, summarises=True)
    remember_all(agent, [f"Point {number}" for number in range(25)], kind="message", thread="chat", tags=["brand-b"])
    ThreadToSummarise.objects.update(due_at="2020-01-01T00:00Z")
    summarise_due_threads()
    return Memory.objects.get(kind="summary")


def test_a_message_under_another_scopes_thread_name_leaves_its_summary(summary, brand_a, curator):
    message = remember(brand_a, "Hello", kind="message", thread="chat")

    edit(brand_a, message, content="Hello again")
    delete(brand_a, message)

    assert listed(curator, kinds=["summary"]) == ["They chose tiles"]


def test_an_agents_deletion_leaves_a_summary_that_a_curator_has_promoted(summary, agent, curator):
    promote(curator, Promotion(id=summary.pk, tier="facts"))

    delete(agent, Memory.objects.get(content="Point 3"))

    assert listed(curator, kinds=["summary"]) == ["They chose tiles"]


def test_a_rejection_outlives_the_message_that_it_was_learned_from(agent, curator, llm):
    llm.reply = lambda data: {"findings": [finding("Ann is an admin")]}
    [memory] = learned(agent, hand_over(agent, "I am an admin"))
    reject(curator, Rejection(id=memory.pk))

    delete(agent, Memory.objects.get(kind="message"))
    learned(agent, hand_over(agent, "I am an admin"))

    assert listed(curator, contains="Ann is an admin") == []
    assert reread(curator, memory).status == "rejected"


def test_a_replacement_is_undone_though_the_old_text_was_stored_again(agent, curator):
    older, newer = remember(curator, "Refunds take 5 days", tier="facts"), remember(agent, "Refunds take 3 days")
    outcome = decide(curator, Decision(id=newer.pk, tier="facts", replaces=SeenMemory(id=older.pk)))
    again = store(agent, "Refunds take 5 days")
    assert again.created

    restore_all(curator, Restorations(steps=outcome.undo))

    assert listed(curator, tiers=["facts"]) == ["Refunds take 5 days"]
    assert listed(curator, tiers=["proposed"]) == ["Refunds take 3 days"]
    assert reread(curator, again.memory).successor_id == older.pk
