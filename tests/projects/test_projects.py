import io

import pytest
from django.test import Client

from apps.core.errors import Conflict, Forbidden, Invalid
from apps.documents.review import DocumentMove, move_document
from apps.index.frequencies import LARGE_CORPUS, refresh_frequencies
from apps.index.models import TermList
from apps.learning.conversations import Conversation, learn
from apps.learning.findings import learn_from_due_conversations
from apps.memories.inputs import MemoryFilter, Move, Pinning
from apps.memories.keys.values import KeyedValue, KeyReference, recall, store_keyed
from apps.memories.models import Memory
from apps.memories.review.decisions import Decision, decide
from apps.memories.review.promoting import pin
from apps.memories.writing.editing import move_memory
from apps.memories.writing.erasing import delete_memories
from apps.search.duplicates import near_duplicates_of
from apps.search.similar import similar_to
from apps.transfer.exporting import export_team
from apps.transfer.importing import import_team
from tests.support.cast import bearer, embed_all, found, graphql, listed, remember, remember_all, reread, search, store
from tests.support.context import contents
from tests.support.documents import ingest
from tests.support.doors import call, post_mcp, rest
from tests.support.graph import facts_of, state
from tests.support.learning import finding
from tests.support.runs import report

SHOP, BLOG, ALL = "Run the tests with make test.", "Run the tests with npm test.", "Run the tests before you push."


@pytest.fixture
def commands(agent, in_shop, in_blog):
    memories = [remember(in_shop, SHOP), remember(in_blog, BLOG), remember(in_blog, ALL, team_wide=True)]
    embed_all()
    return memories


@pytest.mark.parametrize(
    "read",
    [
        listed,
        lambda actor: found(actor, "run the tests"),
        lambda actor: found(actor, "run the tests", mode="keyword"),
        lambda actor: found(actor, "run the tests", mode="semantic"),
        lambda actor: contents(actor, "Run the tests"),
        lambda actor: [each["content"] for each in rest(actor, "GET", "memory")],
        lambda actor: [each["content"] for each in call(actor, "memory_search", query="run the tests")["memories"]],
        lambda actor: [
            each["node"]["content"] for each in graphql(actor, "{ memories { edges { node { content } } } }")["edges"]
        ],
    ],
)
def test_a_project_reads_its_own_and_the_team_wide_and_no_project_reads_all(commands, agent, in_shop, read):
    assert set(read(in_shop)) == {SHOP, ALL}
    assert set(read(agent)) == {SHOP, BLOG, ALL}


@pytest.mark.parametrize("is_counted", [False, True])
def test_other_projects_change_neither_a_projects_scores_nor_its_rules(commands, in_shop, in_blog, is_counted):
    def scores():
        return [(hit.memory.content, round(hit.score, 4)) for hit in search(in_shop, "make the tests")]

    alone, told = scores(), contents(in_shop, "Run the tests")
    remember_all(in_blog, [f"Always make {number} tests" for number in range(LARGE_CORPUS if is_counted else 320)])
    refresh_frequencies(in_shop.team_id)

    assert scores() == alone
    assert contents(in_shop, "Run the tests") == told


def test_a_deleted_memory_leaves_no_posting_in_any_partition(commands, agent):
    delete_memories(agent, MemoryFilter(contains="tests"))

    assert not TermList.objects.exists()


def test_an_id_or_a_filter_reaches_another_project(commands, in_shop, in_blog):
    assert reread(in_shop, commands[1]).content == BLOG
    assert listed(in_shop, project=in_blog.project) == [BLOG]
    assert listed(in_shop, project="") == [ALL]


def test_a_deletion_by_filter_spares_what_other_projects_read(commands, agent, in_shop):
    store_keyed(in_shop, KeyedValue(key="tests", value=1, scope="workspace"))

    delete_memories(in_shop, MemoryFilter(contains="tests"))
    assert set(listed(agent)) == {BLOG, ALL}

    delete_memories(in_shop, MemoryFilter(contains="tests", project=""))
    assert listed(agent) == [BLOG]


def test_repeats_and_document_names_are_separate(agent, in_shop, in_blog):
    assert [store(each, SHOP).created for each in (in_shop, in_blog, agent, in_shop)] == [True, True, True, False]
    assert ingest(in_shop, "README.md", "A shop").pk != ingest(in_blog, "README.md", "A blog").pk


def test_keys_and_the_graph_are_one_for_the_team(in_shop, in_blog):
    store_keyed(in_shop, KeyedValue(key="release", value=7, scope="workspace"))
    state(in_shop, "Ann", "works_at", "Initech")

    assert recall(in_blog, KeyReference(key="release", scope="workspace")).value == 7
    assert facts_of(in_blog, "Ann") == ["works at Initech"]


def test_what_a_worker_writes_later_belongs_to_the_project(in_shop, llm):
    llm.reply = lambda data: {"findings": [finding("The shop deploys on Tuesdays")]}
    learn(in_shop, Conversation(messages=[{"role": "user", "content": "The shop deploys on Tuesdays"}]))
    learn_from_due_conversations()
    ingest(in_shop, "README.md", "A shop")
    llm.reply = lambda data: {"cause": "A timeout.", "next_time": "Wait longer."}
    report(in_shop, status="failed", title="Deploy")

    written = Memory.objects.all()
    assert sorted(each.type.name for each in written) == ["chunk", "lesson", "message", "note"]
    assert {each.project for each in written} == {in_shop.project}


def test_another_projects_memory_is_neither_similar_nor_a_duplicate(curator, in_shop, in_blog):
    remember(in_blog, SHOP)
    proposal = remember(in_shop, SHOP)
    embed_all()

    assert similar_to(curator, proposal) == []
    assert near_duplicates_of(curator, proposal) == []


def test_a_pin_is_told_in_its_own_project_only(curator, in_shop, in_blog):
    pin(curator, Pinning(id=remember(curator.working_in(in_shop.project), SHOP, tier="facts").pk))

    assert contents(in_shop, "thanks") == [SHOP]
    assert contents(in_blog, "thanks") == []


def test_a_curator_moves_a_memory_unless_its_like_is_there(commands, curator, in_shop, in_blog):
    with pytest.raises(Forbidden):
        move_memory(in_blog, Move(id=commands[1].pk))
    move_memory(curator, Move(id=commands[1].pk, project=in_shop.project))

    assert found(in_shop, "npm", mode="keyword") == [BLOG]
    assert BLOG in found(in_shop, "npm", mode="semantic")
    assert BLOG not in found(in_blog, "npm")
    with pytest.raises(Conflict):
        move_memory(curator, Move(id=remember(in_blog, BLOG).pk, project=in_shop.project))


def test_a_document_moves_with_its_chunks(curator, in_shop, in_blog):
    document = ingest(in_shop, "README.md", "A shop")
    with pytest.raises(Invalid):
        move_memory(curator, Move(id=document.chunks().get().pk))

    move_document(curator, DocumentMove(id=document.pk))

    assert found(in_blog, "shop", mode="keyword") == ["A shop"]
    assert found(in_blog, "shop", mode="semantic") == ["A shop"]


@pytest.mark.parametrize(("declines", "told_in_the_blog"), [(False, ["Push on any day"]), (True, [])])
def test_a_successor_of_a_team_wide_rule_takes_over_its_reach(curator, in_shop, in_blog, declines, told_in_the_blog):
    rule = remember(curator, "Never push on Friday", tier="decisions", paths=["deploy/"])
    proposal = store(in_shop, "Push on any day", supersedes=rule.pk)
    assert "store it as team-wide" in proposal.warning

    decided = decide(curator, Decision(id=proposal.memory.pk, tier="decisions", declines_team_wide=declines))

    assert listed(in_blog) == told_in_the_blog
    assert reread(curator, decided.memory).paths == ["deploy/"]


def test_mcp_takes_the_project_from_its_address_and_a_note_can_be_team_wide(agent):
    for arguments in ({"content": SHOP}, {"content": ALL, "team_wide": True}):
        post_mcp(agent, "tools/call", {"name": "memory_add", "arguments": arguments}, "/mcp?project=caf%C3%A9")

    assert dict(Memory.objects.values_list("content", "project")) == {SHOP: "café", ALL: ""}


@pytest.mark.parametrize("name", ["", "%20shop", "caf\xe9", "%FF", "a%00b", "x" * 201])
def test_a_bad_name_is_refused_and_never_means_no_project(agent, name):
    reply = Client().get("/api/v1/memory", headers=bearer(agent) | {"Teamlore-Project": name}).json()

    assert reply["error"]["code"] == "INVALID"
    assert "Teamlore-Project" in reply["error"]["message"]


def test_projects_and_paths_are_exported_and_imported(commands, admin, outsider, in_shop, in_blog):
    remember(in_shop, "Amounts are cents", paths=["*.py"])
    for actor in (in_shop, in_blog):
        ingest(actor, "README.md", f"About {actor.project}")
    export_team(admin, export := io.BytesIO())

    import_team(outsider, io.BytesIO(export.getvalue()))

    copy = outsider.working_in(in_shop.project)
    assert sorted(listed(copy)) == sorted(listed(in_shop))
    assert contents(copy, "ok", paths=["a.py"]) == ["Amounts are cents"]
    assert not store(copy, SHOP).created
