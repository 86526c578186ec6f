"""A small team or a narrow filter beside a huge one, on a real HNSW index."""

import numpy as np
import pytest

from apps.core.database import copy_rows, execute, fetch, snapshot
from apps.graph.searching import FactSearch, find_facts
from apps.index import hnsw
from apps.index.models import EmbeddingJob, Space
from apps.index.tasks import tune_indexes
from apps.index.vectors import as_literal
from apps.memories.memory_types import RELATION
from apps.memories.models import Memory
from apps.providers.embedding import unit
from apps.search.inputs import TextToEmbed
from apps.search.searching import embed_text
from tests.support.cast import embed_all, found, remember_all, search

QUERY = "how long do refunds take"


def crowd_around_the_query(actor, count):
    """Memories whose vectors are all closer to the query than any real one, without the wait for a model."""
    memories = remember_all(actor, [f"Refunds take {number} days" for number in range(count)], tags=["crowd"])
    space = Space.objects.get(team=actor.team_id)
    centre = np.array(embed_text(actor, TextToEmbed(text=QUERY)).vector)
    vectors = centre + np.random.default_rng(0).normal(0, 0.01, (count, len(centre)))
    rows = (
        (each.pk, space.pk, 0, as_literal(unit(vector)), b"") for each, vector in zip(memories, vectors, strict=True)
    )
    copy_rows("index_embedding", ["memory_id", "space_id", "position", "vector", "token_signs"], rows)
    EmbeddingJob.objects.filter(space=space).delete()
    Space.objects.filter(pk=space.pk).update(dimensions=len(centre), needs_tuning=True)
    tune_indexes()
    return Space.objects.get(pk=space.pk)


def paths_kept(space):
    with snapshot():
        hnsw.widen_search(space)
        return fetch("SELECT current_setting('hnsw.ef_search')")[0][0]


@pytest.mark.django_db(transaction=True)
def test_the_few_beside_twenty_thousand_get_their_full_top_twenty(curator, brand_a, outsider, monkeypatch):
    space = crowd_around_the_query(curator, 20_000)
    try:
        few = [f"Order {number} had its refund paid late" for number in range(30)]
        remember_all(outsider, few)
        remember_all(brand_a, few)
        embed_all()

        for mode in ("hybrid", "semantic", "keyword"):
            for actor, options in [(outsider, {}), (brand_a, {}), (curator, {"filter": {"tags": ["brand-a"]}})]:
                hits = found(actor, QUERY, limit=20, mode=mode, **options)
                assert len(hits) == 20
                assert set(hits) <= set(few)
            assert len(found(curator, QUERY, limit=100, mode=mode)) == 100

        execute("SELECT pg_stat_force_next_flush()")
        [(scans,)] = fetch(
            "SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = %s", [hnsw.index_name(space)]
        )
        assert scans > 0

        assert paths_kept(space) == "100"
        monkeypatch.setattr(hnsw, "_VECTORS_PER_PATH", 100)
        assert paths_kept(space) == "200"
    finally:
        hnsw.drop_index(space)


def memories_read():
    execute("SELECT pg_stat_force_next_flush()")
    [(rows,)] = fetch("SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = 'memories_memory'")
    return rows


@pytest.mark.django_db(transaction=True)
def test_no_filter_makes_a_search_read_the_whole_team(curator):
    remember_all(curator, [f"Parcel {number} has left" for number in range(4000)])
    awkward = "it's 100% \\ %s"
    marks = {"tags": ["few"], "agent_id": "scout", "thread": awkward, "run_id": "run", "source": "desk"}
    remember_all(curator, ["Refunds take five days"], tier="facts", kind="decision", **marks)
    execute("ANALYZE memories_memory")

    for name, value in [*marks.items(), ("tiers", ["facts"]), ("kinds", ["decision"]), ("ids", None)]:
        before = memories_read()
        assert found(curator, QUERY, filter={name: value}) == ["Refunds take five days"]
        assert memories_read() - before < 100, name


@pytest.mark.django_db(transaction=True)
def test_another_teams_many_facts_do_not_make_a_fact_search_read_the_whole_team(curator, outsider):
    for actor in (curator, outsider):
        remember_all(actor, [f"Parcel {number} has left" for number in range(6000)])
    Memory.objects.filter(team=outsider.team_id).update(kind=RELATION)
    execute("VACUUM ANALYZE memories_memory")

    before = memories_read()
    assert find_facts(curator, FactSearch(query=QUERY)).hits == []
    assert memories_read() - before < 100


def test_a_few_memories_rank_by_keywords_as_they_do_among_many(curator):
    remember_all(curator, [f"Refund {number} was late" for number in range(300)])
    few = ["A late refund, a very late refund", "The refund came late in the spring of that year", "Refund paid", "No"]
    remember_all(curator, few, tags=["few"])

    def scores(**options):
        hits = search(curator, "very late refund in spring, paid", mode="keyword", limit=3, **options)
        return {hit.memory.content: hit.score for hit in hits}

    assert set(scores()) == set(few[:3])
    assert scores(filter={"tags": ["few"]}) == pytest.approx(scores())
    assert "No" not in found(curator, "late refund", mode="keyword", filter={"tags": ["few"]})
