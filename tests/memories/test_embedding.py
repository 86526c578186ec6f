import pytest

from apps.index import jobs
from apps.index.models import Embedding, Space
from apps.index.texts import Text
from apps.index.vectors import save_vectors
from apps.memories.indexing.embedding import embed_next_batch
from apps.memories.indexing.index_entries import retry_failed
from apps.memories.indexing.model_switch import advance_model_switch
from apps.memories.models import IndexState
from apps.memories.stats.figures import Stats
from apps.providers.embedders import configured_embedder, configured_model
from tests.support.cast import (
    edit,
    embed_all,
    found,
    keep_trying,
    let_time_pass,
    remember,
    remember_all,
    reread,
    search,
)


def test_a_text_that_the_embedder_refuses_fails_alone(hosted, curator):
    hosted.poison = "poisoned"
    memories = remember_all(curator, ["First apple", "Second poisoned apple", "Third apple"])

    keep_trying(embed_all)

    states = [reread(curator, memory).index_state for memory in memories]
    assert states == [IndexState.READY, IndexState.FAILED, IndexState.READY]
    assert "HTTP 400" in reread(curator, memories[1]).index_error
    assert "poisoned" not in reread(curator, memories[1]).index_error
    assert len(found(curator, "apple")) == 3

    hosted.poison = None
    assert retry_failed(curator) == 1
    embed_all()
    assert Stats(curator).embedding_coverage == 1


@pytest.mark.parametrize("fault", [401, 429, 500, "nonsense"])
def test_an_outage_of_any_length_fails_no_memory(hosted, agent, fault):
    hosted.fault = fault
    memory = remember(agent, "Refunds take 5 days")

    keep_trying(embed_all)
    assert reread(agent, memory).index_state == IndexState.PENDING
    assert reread(agent, memory).index_error

    hosted.fault = None
    embed_all()
    assert reread(agent, memory).index_state == IndexState.READY


def test_a_dead_workers_batch_is_taken_up_when_its_lease_ends(agent):
    memory = remember(agent, "Refunds take 5 days")
    jobs.claim_batch()
    assert not embed_next_batch()

    let_time_pass()
    embed_all()

    assert reread(agent, memory).index_state == IndexState.READY


def test_vectors_of_text_that_changed_meanwhile_are_not_saved(agent):
    memory = remember(agent, "Old text")
    batch = jobs.claim_batch()
    [windows] = configured_embedder().embed_texts(["Old text"])

    edit(agent, memory, content="New text")
    save_vectors(batch, {memory.id: Text("Old text")}, {memory.id: windows})

    assert not Embedding.objects.exists()
    assert reread(agent, memory).index_state == IndexState.PENDING


def test_a_single_write_goes_before_a_bulk_load(agent):
    remember_all(agent, [f"Bulk {number}" for number in range(100)])
    single = remember(agent, "Single")

    embed_next_batch()

    assert reread(agent, single).index_state == IndexState.READY


def test_hosted_requests_keep_within_the_apis_limits(hosted, agent):
    remember_all(agent, [f"word{number} " * 12_000 for number in range(8)])

    embed_all()

    sizes = [[len(text.encode()) for text in request["input"]] for request in hosted.requests]
    assert all(sum(request) <= 300_000 and max(request) <= 8192 for request in sizes)
    assert Stats(agent).embedding_coverage == 1


@pytest.mark.django_db(transaction=True)
def test_search_stays_up_and_on_one_model_while_the_model_changes(provider, settings, agent):
    remember_all(agent, ["The cat sleeps on the sofa", *(f"Invoice {number} is due" for number in range(40))])
    embed_all()
    local = configured_model()
    settings.TEAMLORE_EMBEDDER = provider.new_embedder()

    advance_model_switch()
    embed_next_batch()
    advance_model_switch()

    assert 0 < Stats(agent).model_switch.progress < 1
    assert Stats(agent).embedder == local
    assert found(agent, "kitten napping", mode="semantic")[0] == "The cat sleeps on the sofa"

    remember(agent, "A late write about parrots")
    embed_all()
    advance_model_switch()
    advance_model_switch()

    assert list(Space.objects.values_list("model", "dimensions")) == [(settings.TEAMLORE_EMBEDDER, 1536)]
    assert search(agent, "A late write about parrots", mode="semantic")[0].similarity == pytest.approx(1, abs=0.01)


def test_no_text_leaves_the_machine_once_the_setting_is_local_again(hosted, settings, agent):
    remember(agent, "Refunds take 5 days")
    embed_all()
    hosted.requests.clear()
    settings.TEAMLORE_EMBEDDER = "local"

    remember(agent, "Returns take 9 days")
    assert found(agent, "refunds") == ["Refunds take 5 days"]
    embed_all()
    advance_model_switch()
    embed_all()

    assert hosted.requests == []
    assert len(found(agent, "money back", mode="semantic")) == 2


def test_a_key_in_the_environment_turns_nothing_on(provider, agent):
    remember(agent, "Refunds take 5 days")
    embed_all()

    assert found(agent, "money back") == ["Refunds take 5 days"]
    assert provider.requests == []
