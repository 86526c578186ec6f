"""A fact's edge never says something other than its text."""

import pytest

from apps.browser.addresses import link
from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from apps.core.errors import Forbidden, Invalid
from apps.graph.correcting import FactCorrection, correct_fact
from apps.graph.models import Entity
from apps.memories.history.restoring import Restoration, restore_memory
from apps.memories.history.reverting import revert_writes
from apps.memories.history.writes import Writes
from tests.support.cast import edit, embed_all, graphql
from tests.support.graph import facts_of, state
from tests.support.people import logged_in, text_of


@pytest.fixture
def fact(curator):
    return state(curator, "Ann", "works_at", "Acme", "Ann works at Acme", tier="facts", valid_at="2020-01-01T00:00Z")


def test_another_name_in_the_text_moves_the_edge(fact, curator):
    edit(curator, fact.memory, content="Ann works at Globex Corp")
    embed_all()

    assert facts_of(curator, "Globex Corp") == ["Ann works at Globex Corp"]
    assert not Entity.objects.filter(name="Acme").exists()
    assert "Acme" not in build_context(curator, ContextRequest(task="Where does Ann work?")).text


def test_restoring_the_text_moves_it_back(fact, curator):
    edit(curator, fact.memory, content="Ann works at Globex")

    restore_memory(curator, Restoration(id=fact.pk, revision=1))

    assert facts_of(curator, "Acme") == ["Ann works at Acme"]
    assert not Entity.objects.filter(name="Globex").exists()


def test_a_rewording_that_keeps_both_names_keeps_the_edge(fact, curator):
    edit(curator, fact.memory, content="Acme employs Ann")

    assert facts_of(curator, "Acme") == ["Acme employs Ann"]


@pytest.mark.parametrize(
    "text", ["Globex hired Ann last May", "Ann works at home", "Ann works at Globex now", "Ann works at Globex, Hooli"]
)
def test_a_text_that_drops_an_entity_in_another_way_is_refused(fact, curator, text):
    with pytest.raises(Invalid, match="correctFact"):
        edit(curator, fact.memory, content=text)

    assert facts_of(curator, "Acme") == ["Ann works at Acme"]


def test_a_correction_keeps_the_facts_date_and_tier(fact, curator):
    document = """mutation($id: ID!) {
        correctFact(id: $id, fact: "Globex hired Ann", targetEntity: "Globex") { validAt memory { tier } }
    }"""

    corrected = graphql(curator, document, id=str(fact.pk))

    assert corrected["validAt"].startswith("2020-01-01")
    assert corrected["memory"]["tier"] == "FACTS"
    assert facts_of(curator, "Ann") == ["Globex hired Ann"]


def test_a_correction_is_reverted(fact, curator):
    correct_fact(curator, FactCorrection(id=fact.pk, fact="Globex hired Ann", target_entity="Globex", run_id="bad"))

    revert_writes(curator, Writes(run_id="bad"))

    assert facts_of(curator, "Ann") == ["Ann works at Acme"]


def test_an_agent_does_not_correct_a_curated_fact(fact, agent):
    with pytest.raises(Forbidden):
        correct_fact(agent, FactCorrection(id=fact.pk, target_entity="Globex"))


def test_a_longer_name_is_another_entity(fact, curator):
    edit(curator, fact.memory, content="Ann works at Acme Labs")

    assert facts_of(curator, "Acme Labs") == ["Ann works at Acme Labs"]


@pytest.mark.parametrize("given", [{"fact": "Ann works at Globex"}, {"target_entity": "Globex"}])
def test_where_a_correction_gives_only_the_text_or_the_entity_the_other_follows(fact, curator, given):
    corrected = correct_fact(curator, FactCorrection(id=fact.pk, **given))

    assert corrected.target_name == "Globex"
    assert corrected.memory.content == "Ann works at Globex"


def test_a_correction_whose_text_drops_an_entity_must_give_the_new_one(fact, curator):
    with pytest.raises(Invalid, match="No longer names 'Acme'"):
        correct_fact(curator, FactCorrection(id=fact.pk, fact="Globex employs Ann"))


def test_the_browser_corrects_a_fact_as_a_whole(fact, curator):
    pat = logged_in("pat", "acme", "curator")
    assert 'name="target_entity" value="Acme"' in text_of(pat.get(link("memory", fact.pk)))

    pat.post(
        link("correct-fact", fact.pk), {"source_entity": "Ann", "target_entity": "Globex", "fact": "Globex hired Ann"}
    )

    assert facts_of(curator, "Globex") == ["Globex hired Ann"]
