import pytest

from apps.core.errors import Conflict, Forbidden, Invalid
from apps.core.paging import Paging
from apps.index.models import Embedding, EmbeddingJob, TermList
from apps.memories.inputs import MemoryFilter, MemoryReference, Promotion, Rejection
from apps.memories.models import Status, Tier
from apps.memories.reading import list_revisions
from apps.memories.review.promoting import promote, reject
from apps.memories.writing.erasing import delete_memories, delete_memory
from apps.teams.audit import AuditFilter, read_log
from tests.support.cast import edit, embed_all, found, listed, remember, remember_all, reread, tables_holding


def test_an_edit_keeps_the_earlier_revision_and_moves_the_index(agent):
    memory = remember(agent, "Refunds take 5 days")

    edit(agent, memory, content="Returns take 9 days")

    history = list_revisions(agent, MemoryReference(id=memory.id), Paging()).rows
    assert [(each.number, each.content) for each in history] == [(2, "Returns take 9 days"), (1, "Refunds take 5 days")]
    assert (found(agent, "refunds"), found(agent, "returns")) == ([], ["Returns take 9 days"])


def test_an_edit_that_changes_nothing_makes_no_revision(agent):
    assert edit(agent, remember(agent, "Same"), content="Same").revision == 1


def test_an_edit_of_a_stale_revision_is_a_conflict(agent):
    memory = remember(agent, "One")
    edit(agent, memory, content="Two")

    with pytest.raises(Conflict, match="revision 2"):
        edit(agent, memory, content="Three", expected_revision=1)


def test_an_edit_into_another_memorys_words_is_a_conflict(agent):
    _, second = remember_all(agent, ["One", "Two"])

    with pytest.raises(Conflict):
        edit(agent, second, content="one")

    assert reread(agent, second).content == "Two"


def test_metadata_named_like_a_column_stays_metadata(agent, outsider):
    metadata = {"team_id": outsider.team_id, "tier": "canonical"}

    memory = reread(agent, edit(agent, remember(agent, "Note"), metadata=metadata))

    assert (memory.metadata, memory.team_id, memory.tier) == (metadata, agent.team_id, Tier.PROPOSED)


def test_an_agent_changes_only_its_own_proposals(agent, teammate, curator):
    theirs, promoted, rejected = remember(teammate, "Theirs"), *remember_all(agent, ["Promoted", "Rejected"])
    promote(curator, Promotion(id=promoted.id, tier=Tier.FACTS))
    reject(curator, Rejection(id=rejected.id))

    for memory in (theirs, promoted, rejected):
        with pytest.raises(Forbidden):
            edit(agent, memory, content="Changed")
        with pytest.raises(Forbidden):
            delete_memory(agent, MemoryReference(id=memory.id))
        assert reread(agent, memory).content == memory.content


def test_an_agent_reviews_nothing(agent):
    memory = remember(agent, "Mine")

    with pytest.raises(Forbidden):
        promote(agent, Promotion(id=memory.id, tier=Tier.FACTS))
    with pytest.raises(Forbidden):
        reject(agent, Rejection(id=memory.id))


def test_a_memory_edited_since_it_was_read_is_not_promoted(curator, agent):
    seen = remember(agent, "Refunds take 5 days")
    edit(agent, seen, content="Refunds take 50 days")

    with pytest.raises(Conflict):
        promote(curator, Promotion(id=seen.id, tier=Tier.FACTS, expected_revision=seen.revision))

    assert reread(curator, seen).tier == Tier.PROPOSED


def test_a_rejected_memory_is_listed_only_on_request(curator, agent):
    reject(curator, Rejection(id=remember(agent, "Wrong").id, reason="It is"))

    assert (listed(agent), listed(agent, statuses=["rejected"])) == ([], ["Wrong"])


def test_superseding_ones_own_proposal_ends_it_at_once(agent):
    older = remember(agent, "Refunds take 5 days")

    remember(agent, "Refunds take 3 days", supersedes=older.id)

    assert found(agent, "refunds") == ["Refunds take 3 days"]


def test_a_curated_memory_is_superseded_only_on_promotion(agent, curator):
    older = remember(curator, "Refunds take 5 days", tier=Tier.FACTS)
    newer = remember(agent, "Refunds take 3 days", supersedes=older.id)
    assert reread(agent, older).status == Status.ACTIVE

    promote(curator, Promotion(id=newer.id, tier=Tier.FACTS))

    assert reread(agent, older).status == Status.SUPERSEDED


def test_deleting_leaves_the_text_in_no_table(agent, curator):
    memory = remember(agent, "The password is zebrafish")
    embed_all()
    edit(agent, memory, content="The password is zebrafish two")
    reject(curator, Rejection(id=memory.id, reason="zebrafish is secret"))
    assert tables_holding("zebrafish")

    delete_memory(curator, MemoryReference(id=memory.id))

    assert tables_holding("zebrafish") == []
    assert not any(model.objects.exists() for model in (TermList, Embedding, EmbeddingJob))


def test_clearing_by_filter_takes_more_than_a_page(agent):
    remember_all(agent, [f"Note {number}" for number in range(1205)], source="import")
    remember(agent, "Kept")

    assert delete_memories(agent, MemoryFilter(source="import")) == 1205
    assert listed(agent) == ["Kept"]


def test_an_agent_clears_only_what_it_may_change(agent, teammate):
    remember(agent, "Mine", tags=["old"])
    remember(teammate, "Theirs", tags=["old"])

    assert delete_memories(agent, MemoryFilter(tags=["old"])) == 1
    assert listed(agent) == ["Theirs"]


@pytest.mark.parametrize("wanted", [{}, {"tags": []}, {"kinds": ["observation"], "tags": []}])
def test_an_empty_filter_deletes_nothing(curator, wanted):
    remember(curator, "Kept")

    with pytest.raises(Invalid):
        delete_memories(curator, MemoryFilter(**wanted))


def test_the_audit_log_says_who_did_what(admin, agent):
    memory = remember(agent, "Note")
    promote(admin, Promotion(id=memory.id, tier=Tier.FACTS))

    entries = [
        (each.actor, each.action, each.subjects) for each in read_log(admin, AuditFilter(), Paging(first=2)).rows
    ]

    assert entries == [
        (admin.name, "memory.promoted", [str(memory.id)]),
        (agent.name, "memory.created", [str(memory.id)]),
    ]
