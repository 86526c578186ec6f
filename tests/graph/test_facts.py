from itertools import permutations

import pytest

from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from apps.core.errors import Forbidden, Invalid
from apps.graph.facts import FactEnd, end_fact
from apps.graph.models import Edge, Entity
from apps.graph.reading import Traversal, traverse
from apps.graph.searching import FactSearch, search_facts
from apps.memories.inputs import MemoryReference, Promotion, Rejection
from apps.memories.keys.values import KeyedValue, KeyReference, delete_keyed, store_keyed
from apps.memories.models import Tier
from apps.memories.review.promoting import promote, reject
from apps.memories.writing.erasing import delete_memory
from tests.support.cast import at_once, embed_all, found, graphql, remember, tables_holding
from tests.support.graph import facts_of, state


def works_at(actor, employer, year=None, **fields):
    return state(actor, "Ann", "works_at", employer, valid_at=year and f"{year}-01-01T00:00Z", **fields)


def facts_found(actor, query, **options):
    return [hit.fact.memory.content for hit in search_facts(actor, FactSearch(query=query, **options)).hits]


def test_facts_are_added_searched_and_listed_with_no_model(agent):
    graphql(
        agent,
        """mutation { addFact(input: {
            sourceEntity: "Acme Corp", targetEntity: "Widget Pro", fact: "launched Widget Pro in March 2025",
            relationType: "launched"
        }) { id } }""",
    )
    state(agent, "Acme Corp", "funded_by", "Series B", "raised $20M in Series B in Jan 2025")
    embed_all()

    hits = graphql(agent, '{ searchFacts(query: "recent funding rounds", limit: 10) { fact { fact } } }')
    facts = graphql(agent, '{ entityFacts(entity: "Acme Corp") { targetEntity { name } relationType } }')

    assert hits[0]["fact"]["fact"] == "raised $20M in Series B in Jan 2025"
    assert [(each["relationType"], each["targetEntity"]["name"]) for each in facts] == [
        ("funded_by", "Series B"),
        ("launched", "Widget Pro"),
    ]
    assert facts_of(agent, "widget pro") == ["launched Widget Pro in March 2025"]
    assert facts_of(agent, "Nobody") == []


def test_entity_names_and_types_count_in_a_search(agent):
    state(agent, "Acme", "funded_by", "Sequoia", "raised $20M", source_type="company")
    state(agent, "Globex", "funded_by", "Ann", "raised $30M", target_type="person")
    remember(agent, "Acme funding is a plain memory")
    embed_all()

    assert facts_found(agent, "Acme funding") == ["raised $20M", "raised $30M"]
    assert facts_found(agent, "Acme funding", entity_type="person") == ["raised $30M"]


def test_a_repeat_adds_nothing_but_the_same_words_about_others_do(agent, teammate):
    first = state(agent, "Acme", "launched", "X", "launched a product")

    assert state(teammate, "ACME Corp.", "Launched", "x", "Launched a  product").pk == first.pk
    assert state(agent, "Globex", "launched", "X", "launched a product").pk != first.pk


def test_facts_coexist_unless_one_is_exclusive(agent):
    state(agent, "Acme", "launched", "X")
    state(agent, "Acme", "launched", "Y")

    assert facts_of(agent, "Acme") == ["launched Y", "launched X"]


@pytest.mark.parametrize("order", list(permutations([("A", 2020), ("B", 2024), ("C", 2022)])))
def test_exclusive_facts_take_their_places_in_any_order_of_writing(agent, order):
    for employer, year in order:
        works_at(agent, employer, year, exclusive=True)

    as_of = {year: facts_of(agent, "Ann", as_of=f"{year}-06-01T00:00Z") for year in (2019, 2021, 2023, 2025)}

    assert as_of == {2019: [], 2021: ["works at A"], 2023: ["works at C"], 2025: ["works at B"]}
    assert facts_of(agent, "Ann") == facts_found(agent, "Ann works") == found(agent, "Ann works") == ["works at B"]
    assert facts_found(agent, "Ann works", as_of="2021-06-01T00:00Z") == ["works at A"]
    assert len(facts_of(agent, "Ann", include_history=True)) == 3


def test_a_back_dated_fact_ends_where_the_known_history_begins(agent):
    works_at(agent, "A", 2020)
    works_at(agent, "B", exclusive=True)

    back_dated = works_at(agent, "C", 2015, exclusive=True)

    assert back_dated.invalid_at.year == 2020
    assert works_at(agent, "C", 2015, exclusive=True).pk == back_dated.pk
    assert facts_of(agent, "Ann") == ["works at B"]


def test_a_fact_that_has_ended_can_become_true_again(agent):
    for employer in "ABA":
        works_at(agent, employer, exclusive=True)

    assert facts_of(agent, "Ann", include_history=True) == ["works at A", "works at B", "works at A"]


def test_an_agents_exclusive_fact_ends_a_curated_one_only_on_promotion(agent, curator):
    works_at(curator, "A", tier=Tier.FACTS)
    proposal = works_at(agent, "B", exclusive=True)
    assert facts_of(agent, "Ann") == ["works at B", "works at A"]

    promote(curator, Promotion(id=proposal.pk, tier=Tier.FACTS))

    assert facts_of(agent, "Ann") == ["works at B"]


@pytest.mark.parametrize(
    "undo",
    [lambda actor, pk: reject(actor, Rejection(id=pk)), lambda actor, pk: delete_memory(actor, MemoryReference(id=pk))],
)
def test_taking_an_exclusive_fact_back_restores_the_one_it_ended(agent, curator, undo):
    works_at(agent, "A")

    undo(curator, works_at(agent, "B", exclusive=True).pk)

    assert facts_of(agent, "Ann") == ["works at A"]


def test_an_exclusive_fact_ends_nothing_in_another_scope(brand_a, brand_b, curator):
    works_at(brand_b, "B")
    works_at(curator, "Untagged")

    works_at(brand_a, "A", exclusive=True)

    assert len(facts_of(curator, "Ann")) == 3


@pytest.mark.django_db(transaction=True)
def test_exclusive_facts_written_at_once_leave_one_current(agent):
    at_once(10, lambda number: works_at(agent, f"Firm {number}", exclusive=True))

    assert len(facts_of(agent, "Ann")) == 1


def test_an_exclusive_fact_needs_a_relation(agent):
    with pytest.raises(Invalid, match="relation"):
        state(agent, "Ann", None, "A", "works at A", exclusive=True)


def test_an_ended_fact_stays_in_history(agent, teammate):
    fact = works_at(agent, "A", 2020)
    with pytest.raises(Forbidden):
        end_fact(teammate, FactEnd(id=fact.pk))

    assert end_fact(agent, FactEnd(id=fact.pk, at="2022-01-01T00:00Z")).invalid_at.year == 2022
    assert (facts_of(agent, "Ann"), facts_of(agent, "Ann", as_of="2021-01-01T00:00Z")) == ([], ["works at A"])


def test_deleting_a_facts_memory_takes_its_edge_and_orphans(agent):
    state(agent, "Acme", "launched", "Widget")
    fact = state(agent, "Acme", "bought", "Zebrafish Ltd")

    delete_memory(agent, MemoryReference(id=fact.pk))

    assert tables_holding("zebrafish") == []
    assert sorted(Entity.objects.values_list("name", flat=True)) == ["Acme", "Widget"]


def test_a_traversal_is_bounded_in_depth_and_size_and_gets_past_a_hub(agent):
    for number in range(10):
        state(agent, "Hub", "has", f"Spoke {number}")
    state(agent, "Far", "knows", "Spoke 9")
    state(agent, "Far", "knows", "Farther")

    def reached(**options):
        around = traverse(agent, Traversal(entity="Hub", **options))
        return len(around.facts), {"Far", "Farther"} & {entity.name for entity in around.entities}, around.truncated

    assert reached(depth=1) == (10, set(), False)
    assert reached(depth=2) == (11, {"Far"}, False)
    assert reached(depth=2, limit=6) == (6, {"Far"}, True)
    assert reached(depth=3) == (12, {"Far", "Farther"}, False)


def test_relevant_facts_follow_the_memories_in_context(agent):
    remember(agent, "Acme funding calls are on Mondays")
    state(agent, "Acme", "funded_by", "Sequoia", "raised $20M")
    state(agent, "Tom", "owns", "A cat")
    embed_all()

    memories, _, facts = build_context(agent, ContextRequest(task="Acme funding")).text.partition("<facts>")

    assert ("Mondays" in memories, "raised" in memories, "cat" in facts) == (True, False, False)
    assert '<memory about="Acme funded by Sequoia" tier="proposed" review="unreviewed"' in facts


def test_a_confident_key_is_an_edge_that_follows_it(agent):
    def put(value, confidence, key="n/a"):
        return store_keyed(agent, KeyedValue(key=key, value=value, workflow_id="scoring", confidence=confidence))

    put(1, 0.7)
    memory = put(2, 0.9)
    assert facts_of(agent, "scoring") == facts_of(agent, "n/a") == facts_found(agent, "scoring n/a") == ["n/a: 2"]
    assert (Edge.objects.get().memory, memory.tier) == (memory, Tier.PROPOSED)

    put(3, 0.69)
    assert not Entity.objects.exists()

    for key in ("score_acme", "Score Acme Corp"):
        put(1, 1, key)
    assert Entity.objects.count() == 3
    delete_keyed(agent, KeyReference(key="score_acme", workflow_id="scoring"))
    assert facts_of(agent, "scoring") == ["Score Acme Corp: 1"]


@pytest.mark.parametrize("moves", list(permutations([("Paris", 2024), ("Rome", 2020), ("Paris", 2015)])))
def test_one_period_of_a_fact_is_no_repeat_of_another(agent, moves):
    for city, year in moves:
        state(agent, "Ann", "lives_in", city, valid_at=f"{year}-01-01T00:00Z", exclusive=True)

    periods = [(edge.target_name, edge.valid_at.year) for edge in Edge.objects.order_by("valid_at")]

    assert periods == [("Paris", 2015), ("Rome", 2020), ("Paris", 2024)]
    assert facts_of(agent, "Ann") == ["lives in Paris"]
