import pytest

from apps.core.errors import Conflict, Forbidden, Invalid
from apps.graph import curating
from apps.graph.models import Entity, Merge, MergeStatus
from apps.graph.reading import EntityFilter, EntityReference, list_entities
from apps.graph.searching import FactSearch, search_facts
from apps.memories.inputs import MemoryReference
from apps.memories.writing.erasing import delete_memory
from tests.support.cast import at_once
from tests.support.graph import facts_of, state


def entities_for(actor, *names, **fields):
    return {state(actor, name, "is_in", "Europe", **fields).source_id for name in names}


def test_spellings_of_one_name_are_one_entity(agent):
    [entity] = entities_for(agent, "Acme", "Acme Corp", "ACME Corp.", "acme_corp", " Acme,  Inc. ", "Acme GmbH & Co")

    assert Entity.objects.get(pk=entity).aliases[:3] == ["Acme Corp", "ACME Corp.", "acme_corp"]


@pytest.mark.parametrize(
    "names",
    [
        ["Room 101", "Room 102"],
        ["C", "C++", "C#"],
        ["NET", ".NET"],
        ["Python 3.1", "Python 31", "Python 3.10"],
        ["Series A", "Series B", "Series"],
        ["Limited", "Corp", "Inc"],
        ["Cisco", "Cis"],
        ["a%", "ab"],
    ],
)
def test_names_that_differ_in_substance_stay_apart(agent, names):
    assert len(entities_for(agent, *names)) == len(names)


def test_stated_types_keep_namesakes_apart(agent):
    untyped = entities_for(agent, "Mercury")

    assert entities_for(agent, "Mercury", source_type="company") == untyped
    assert entities_for(agent, "mercury", source_type="location") != untyped
    assert len(facts_of(agent, "Mercury")) == 2


@pytest.mark.parametrize("name", ["???", "null", "N/A", "{{input.company}}", '{"name": 1}', "a\x07b", "word " * 20])
def test_a_garbage_name_is_refused_with_the_reason(agent, name):
    with pytest.raises(Invalid, match=r"source_entity: (Has|Is|Holds) "):
        entities_for(agent, name)


@pytest.mark.django_db(transaction=True)
def test_a_new_name_written_at_once_is_one_entity(agent):
    at_once(
        12, lambda number: state(agent, *(["Acme", "knows", "Globex"][:: -1 if number % 2 else 1]), f"Fact {number}")
    )

    assert Entity.objects.count() == 2


def test_an_old_name_still_resolves_after_a_renaming(agent, curator):
    fact = state(agent, "Facebook", "launched", "Threads")

    renamed = curating.edit_entity(curator, curating.EntityEdit(id=fact.source_id, name="Meta", type="company"))

    assert (renamed.name, renamed.aliases, renamed.type) == ("Meta", ["Facebook"], "company")
    assert entities_for(agent, "Facebook", "Meta") == {fact.source_id}
    assert fact in [hit.fact for hit in search_facts(agent, FactSearch(query="Meta")).hits]
    with pytest.raises(Conflict, match="Merge"):
        curating.edit_entity(curator, curating.EntityEdit(id=fact.source_id, name="Threads"))
    with pytest.raises(Forbidden):
        curating.edit_entity(agent, curating.EntityEdit(id=fact.source_id, name="Mine"))


def test_an_unmerge_takes_back_the_facts_written_under_its_name(agent, curator):
    ibm = state(agent, "IBM", "led_by", "Ann").source_id
    blue = state(agent, "Big Blue", "led_by", "Bob", exclusive=True).source_id

    curating.merge_entities(curator, curating.EntityMerge(id=blue, into=ibm))
    assert state(agent, "big blue", "makes", "Chips").source_id == ibm
    assert facts_of(agent, "IBM") == facts_of(agent, "Big Blue") == ["makes Chips", "led by Bob"]

    curating.unmerge_entity(curator, EntityReference(id=blue))
    assert (facts_of(agent, "IBM"), facts_of(agent, "Big Blue")) == (["led by Ann"], ["makes Chips", "led by Bob"])


def test_merged_entities_go_with_their_last_fact(agent, curator):
    first, second = state(agent, "IBM", "is_in", "Europe"), state(agent, "Big Blue", "is_in", "Asia")
    curating.merge_entities(curator, curating.EntityMerge(id=second.source_id, into=first.source_id))

    delete_memory(agent, MemoryReference(id=first.pk))
    assert facts_of(agent, "IBM") == ["is in Asia"]
    delete_memory(agent, MemoryReference(id=second.pk))
    assert not Entity.objects.exists()


def test_a_limited_token_sees_an_entity_only_as_its_own_facts_name_it(brand_a, brand_b):
    state(brand_b, "ACME Corp.", "bought", "Zebrafish", source_type="company")

    source = state(brand_a, "acme", "is_in", "Europe").source

    assert (source.name, source.type, source.aliases) == ("acme", "other", [])
    assert [each.name for each in list_entities(brand_a, EntityFilter())] == ["Europe", "acme"]
    assert (
        list_entities(brand_a, EntityFilter(query="corp"))
        == list_entities(brand_a, EntityFilter(entity_type="company"))
        == []
    )


@pytest.mark.parametrize(
    ("first", "second", "is_suggested"),
    [
        ("Société Générale", "Societe Generale", True),
        ("O'Neil", "O\N{RIGHT SINGLE QUOTATION MARK}Neil", True),
        ("Open AI", "OpenAI", True),
        ("Room 10 1", "Room 101", False),
        ("C", "C++", False),
    ],
)
def test_names_that_are_spelled_alike_get_a_suggested_merge(agent, outsider, first, second, is_suggested):
    state(outsider, first, "is", "known")
    for name in (first, second, second):
        state(agent, name, "is", "known")

    suggested = Merge.objects.filter(status=MergeStatus.SUGGESTED).values_list("absorbed__name", "survivor__name")
    assert list(suggested) == [(second, first)] * is_suggested
