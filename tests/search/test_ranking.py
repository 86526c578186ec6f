import pytest

from apps.core.errors import Invalid, Unavailable
from apps.memories.models import Tier
from apps.search.inputs import Search, SearchMode, TextToEmbed, VectorSearch
from apps.search.searching import embed_text, search_by_vector, search_memories
from tests.support.cast import embed_all, found, remember, remember_all, search

NOTES = ["Refunds take five working days", "The cat sleeps on the sofa", "Deploys happen on Tuesdays"]


def test_a_memory_is_found_by_its_meaning(agent):
    remember_all(agent, NOTES)
    embed_all()

    assert found(agent, "how long until customers get their money back")[0] == NOTES[0]
    assert found(agent, "kitten napping", mode="semantic")[0] == NOTES[1]
    assert found(agent, "kitten napping", mode="keyword") == []


@pytest.mark.parametrize("mode", SearchMode)
def test_a_curated_memory_leads_its_twin_by_the_boost(curator, mode):
    remember(curator, NOTES[0], kind="fact", tier=Tier.FACTS)
    remember(curator, NOTES[0])
    embed_all()

    curated, proposed = search(curator, "refunds", mode=mode, with_copies=True)

    assert (curated.boost, proposed.boost) == (0.1, 0)
    assert curated.score == pytest.approx(proposed.score + 0.1)
    assert [hit.memory for hit in search(curator, "refunds", mode=mode)] == [curated.memory]


def test_the_boost_lifts_a_curated_memory_over_any_number_of_near_equals(curator):
    remember_all(curator, [f"Refunds take {number} days" for number in range(300)])
    remember(curator, "Refunds usually take 7 days", tier=Tier.CANONICAL)
    embed_all()

    assert found(curator, "Refunds take days", mode="semantic")[0] == "Refunds usually take 7 days"
    assert found(curator, "Refunds take days")[0] == "Refunds usually take 7 days"


def test_semantic_relevance_is_the_cosine(agent):
    remember_all(agent, NOTES)
    embed_all()
    first, second = (embed_text(agent, TextToEmbed(text=text)).vector for text in (NOTES[0], "money back"))

    hit = search(agent, "money back", mode="semantic")[0]

    assert hit.relevance == hit.similarity == pytest.approx(sum(map(float.__mul__, first, second)), abs=0.002)


def test_relevance_is_on_one_scale_even_with_three_memories(agent):
    remember_all(agent, NOTES)
    embed_all()

    assert 0.75 < search(agent, NOTES[0])[0].relevance <= 1
    assert search(agent, "orbital mechanics of Jupiter")[0].relevance < 0.25
    assert found(agent, "refunds", min_relevance=0.4) == [NOTES[0]]


def test_a_message_and_a_note_that_say_the_same_are_about_as_relevant(agent):
    remember(agent, NOTES[0])
    remember(agent, NOTES[0], kind="message", thread="support")
    embed_all()

    first, second = search(agent, "how long do refunds take", with_copies=True)

    assert first.relevance - second.relevance < 0.1


def test_a_hit_explains_its_relevance(agent):
    remember_all(agent, NOTES)
    embed_all()

    hit = search(agent, "when do we release software")[0]

    assert sum(part.value * part.weight for part in hit.explanation) == pytest.approx(hit.relevance)


def test_an_answer_is_found_through_the_question_before_it(agent):
    chat = ["Good morning!", "Which database did you pick for the ledger?", "We went with Cockroach.", "Lunch?"]
    remember_all(agent, chat, kind="message", thread="standup")
    remember_all(agent, ["We went with pizza.", "We went with the blue one."], kind="message", thread="other")
    embed_all()

    assert "We went with Cockroach." in found(agent, "which database does the ledger use")[:2]


def test_a_neighbour_outside_the_scope_lends_nothing(curator, brand_a):
    remember(curator, "Which database is for the ledger?", kind="message", thread="t", tags=["brand-b"])
    remember(curator, "We went with that.", kind="message", thread="t", tags=["brand-a"])
    remember(curator, "We went with that.", kind="message", thread="u", tags=["brand-a"])
    embed_all()

    first, second = search(brand_a, "which database is for the ledger", with_copies=True)

    assert first.relevance == second.relevance


def test_a_date_or_an_author_in_the_query_picks_among_equals(agent):
    for month, author in enumerate(["Ada Lovelace", "Grace Hopper", "Alan Turing"], 3):
        remember(agent, "I fixed the build", kind="message", author=author, occurred_at=f"2023-0{month}-15T10:00Z")
    embed_all()

    assert search(agent, "who fixed the build on 15 March 2023")[0].memory.author == "Ada Lovelace"
    assert search(agent, "what did Grace fix")[0].memory.author == "Grace Hopper"


def test_the_end_of_a_long_memory_counts(agent):
    long = "The quarterly budget was reviewed line by line. " * 200 + "The cat sleeps on the sofa all day. " * 20
    remember_all(agent, [long, "Dogs bark at the postman"])
    embed_all()

    assert found(agent, "a cat asleep on a sofa", mode="semantic")[0] == long


def test_a_vector_searches_like_its_text(agent):
    remember_all(agent, NOTES)
    embed_all()
    vector = embed_text(agent, TextToEmbed(text="kitten napping")).vector

    assert search_by_vector(agent, VectorSearch(vector=vector)).hits[0].memory.content == NOTES[1]
    with pytest.raises(Invalid, match="384"):
        search_by_vector(agent, VectorSearch(vector=vector[:10]))


@pytest.mark.parametrize("fault", [500, "hang"])
def test_hybrid_search_answers_from_keywords_when_the_embedder_is_down(hosted, agent, fault):
    remember_all(agent, NOTES)
    embed_all()
    hosted.fault = fault

    results = search_memories(agent, Search(query="refunds"))

    assert [(hit.memory.content, hit.mode, hit.similarity) for hit in results.hits] == [(NOTES[0], "keyword", None)]
    assert "keywords alone" in results.warning


def test_semantic_search_is_unavailable_when_the_embedder_is_down(hosted, agent):
    remember(agent, NOTES[0])
    hosted.fault = 429

    with pytest.raises(Unavailable):
        search(agent, "refunds", mode="semantic")
