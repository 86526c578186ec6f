"""What an end user's requests read and write, beside the team's."""

import pytest
from django.test import Client

from apps.core.errors import Forbidden
from apps.core.paging import Paging
from apps.graph.reading import EntityFilter, Traversal, list_entities, traverse
from apps.memories.conversations import History, clear_agent, read_history
from apps.memories.history.reverting import revert_writes
from apps.memories.history.writes import Writes
from apps.memories.inputs import MemoryFilter
from apps.memories.keys.values import KeyedValue, KeyReference, delete_keyed, recall, store_keyed
from apps.memories.writing.erasing import delete_memories
from apps.teams.agents import AgentReference
from tests.support.cast import (
    bearer,
    cast_member,
    edit,
    embed_all,
    found,
    graphql,
    listed,
    remember,
    remember_all,
    reread,
    store,
)
from tests.support.documents import ingest
from tests.support.doors import call, rest
from tests.support.graph import facts_of, state
from tests.support.runs import report

PLAN = KeyReference(key="plan", scope="workspace")


def put(actor, value, **fields):
    return store_keyed(actor, KeyedValue(**dict(PLAN), value=value, **fields))


def viewer(actor, header):
    body, headers = {"query": "{ viewer { endUserId role } }"}, bearer(actor) | {"Teamlore-End-User": header}
    reply = Client().post("/graphql", body, "application/json", headers=headers).json()
    return reply["errors"][0]["extensions"]["code"] if "errors" in reply else reply["data"]["viewer"]


@pytest.mark.parametrize("header", ["", " ", "%20ann", "ann%20", "x" * 201, "100%", "%zz", "%ff", "%00", "Zo\u00eb"])
def test_a_bad_id_is_invalid_and_never_means_the_team(admin, header):
    assert viewer(admin, header) == "INVALID"


def test_the_header_is_percent_encoded_and_must_agree_with_a_bound_token(admin):
    bound = cast_member("acme", "curator", end_user_id="ann")

    assert viewer(admin, "Zo%C3%AB%2F1+a") == {"endUserId": "Zo\u00eb/1+a", "role": "AGENT"}
    assert viewer(bound, "ann") == {"endUserId": "ann", "role": "AGENT"}
    assert viewer(bound, "Ann") == "FORBIDDEN"


@pytest.mark.parametrize("mode", ["hybrid", "keyword", "semantic"])
def test_they_read_their_own_and_the_teams(agent, for_ann, for_bob, mode):
    for actor, text in [(agent, "Tents ship in May"), (for_ann, "Ann wants a tent"), (for_bob, "Bob sold his tent")]:
        remember(actor, text)
    embed_all()

    assert sorted(found(for_ann, "tent", mode=mode)) == ["Ann wants a tent", "Tents ship in May"]
    assert found(agent, "tent", mode=mode) == ["Tents ship in May"]


def test_a_long_history_is_searched_by_its_rare_words(for_ann):
    remember_all(for_ann, [f"The order number {number} was a tent" for number in range(120)])
    remember(for_ann, "The order of the stove was late")

    assert found(for_ann, "order stove")[0] == "The order of the stove was late"


def test_a_curator_reaches_them_by_id_or_by_asking(agent, curator, for_ann, for_bob):
    memory = remember(for_ann, "Ann wants a tent")
    remember(for_bob, "Bob wants a tent")

    assert listed(curator) == listed(curator, needs_review=True, every_end_user=True) == []
    assert listed(curator, end_user_id="ann") == listed(for_ann, end_user_id="ann") == ["Ann wants a tent"]
    assert len(graphql(curator, '{ searchMemories(query: "tent", filter: {everyEndUser: true}) { score } }')) == 2
    assert edit(curator, memory, content="Ann wants two tents").end_user == "ann"
    assert reread(agent, memory) is None
    for actor, wanted in [(agent, {"end_user_id": "ann"}), (curator.acting_for("bob"), {"every_end_user": True})]:
        with pytest.raises(Forbidden):
            listed(actor, **wanted)


def test_their_writes_change_nothing_of_the_teams_but_any_agent_changes_theirs(agent, teammate, curator, for_ann):
    shared, own = remember(agent, "Tents ship in May"), store(for_ann, "Tents ship in May")
    refused = [
        lambda: edit(for_ann, shared, content="Never"),
        lambda: remember(for_ann, "Never", supersedes=shared.id),
        lambda: remember(curator, "Never", supersedes=own.memory.id),
        lambda: remember(curator.acting_for("ann"), "Never", tier="facts"),
    ]

    assert own.created
    for attempt in refused:
        with pytest.raises(Forbidden):
            attempt()
    remember(teammate.acting_for("ann"), "Hers ships in June", supersedes=own.memory.id)
    assert delete_memories(for_ann, MemoryFilter(contains="ship", statuses=["active"])) == 1
    assert listed(for_ann) == ["Tents ship in May"]


def test_their_key_hides_a_proposed_one_and_a_curated_one_hides_theirs(agent, curator, for_ann, for_bob):
    put(agent, 100)
    put(for_ann, 1, merge="increment", idempotency_key="once")
    assert [recall(actor, PLAN).value for actor in (agent, for_ann, for_bob)] == [100, 1, 100]
    assert listed(for_ann) == found(for_ann, "plan") == ["plan: 1"]
    with pytest.raises(Forbidden):
        delete_keyed(for_bob, PLAN)
    assert put(for_bob, 2, merge="increment", idempotency_key="once").value == 2

    put(curator, 7, tier="facts")

    assert listed(for_ann) == found(for_ann, "plan") == ["plan: 7"]
    assert recall(for_ann, PLAN).value == 7
    with pytest.raises(Forbidden):
        put(for_ann, 3)


def test_threads_runs_and_documents_are_named_apart(agent, for_ann):
    for actor, word in [(agent, "team"), (for_ann, "own")]:
        remember(actor, f"A {word} message", kind="message", thread="chat")
        ingest(actor, "notes.txt", f"A {word} file")
        assert report(actor, run_id="1", title=word).title == word

    assert [each.content for each in read_history(for_ann, History(task_id="chat"), Paging()).rows] == ["A own message"]
    assert sorted(listed(for_ann, kinds=["chunk"])) == ["A own file", "A team file"]


def test_their_facts_join_the_teams_graph_for_them_alone_and_end_nothing_in_it(agent, for_ann):
    state(agent, "Acme", "based_in", "Denver")
    state(for_ann, "Acme", "based_in", "Boise", exclusive=True)
    state(for_ann, "Ann", "works_at", "Acme")

    assert len(facts_of(for_ann, "Acme")) == len(traverse(for_ann, Traversal(entity="Ann")).facts) == 3
    assert [entity.name for entity in list_entities(agent, EntityFilter())] == ["Acme", "Denver"]


def test_a_curators_revert_and_clearing_cover_every_end_user(curator, for_ann, for_bob):
    remember(for_ann, "Wrong", run_id="bad", agent_id="bot")
    remember(for_bob, "Right", agent_id="bot")

    revert_writes(curator, Writes(run_id="bad"))
    assert listed(for_ann) == []
    assert delete_memories(curator, MemoryFilter(agent_id="bot")) == 0
    assert clear_agent(curator, AgentReference(agent_id="bot")) == 2


def test_all_tags_and_metadata_filter_at_every_door(agent, brand_a):
    remember(agent, "Tents", tags=["brand-a", "eu"], metadata={"plan": {"paid": True, "seats": 3}})
    remember(agent, "Stoves", tags=["brand-a"], metadata={"plan": {"paid": 1}})

    for wanted in ({"all_tags": ["EU", "brand-a"]}, {"metadata": {"plan": {"paid": True}}}):
        assert listed(agent, **wanted) == ["Tents"]
        assert len(call(agent, "memory_search", query="tents stoves", **wanted)["memories"]) == 1
        assert len(rest(agent, "POST", "memory/search", {"query": "tents stoves", "filter": wanted})) == 1
    assert len(rest(agent, "GET", 'memory?all_tags=eu&all_tags=brand-a&metadata={"plan":{"seats":3}}')) == 1
    assert (
        call(agent, "memory_search", query="tents stoves", metadata={"plan": {"paid": 1}})["memories"][0]["content"]
        == "Stoves"
    )
    assert listed(brand_a, all_tags=["eu", "brand-a"]) == []
