import pytest

from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from apps.learning.judging import judge_due_proposals
from apps.learning.models import ThreadToSummarise
from apps.learning.summaries import summarise_due_threads
from apps.memories.inputs import MemoryFilter
from apps.memories.models import Judgement
from apps.memories.writing.erasing import delete_memories
from tests.support.cast import edit, embed_all, listed, remember, remember_all, reread, tables_holding
from tests.support.learning import set_policy

OLD, NEW = "The pool has 10 connections", "Cut the pool to 4"


def context_of(actor, task, **fields):
    return build_context(actor, ContextRequest(task=task, **fields)).text


def summarise():
    for _ in range(3):
        ThreadToSummarise.objects.update(due_at="2020-01-01T00:00Z")
        summarise_due_threads()


@pytest.fixture
def chat(admin, agent, llm):
    llm.reply = lambda data: {
        "summary": " ".join([data["summary_so_far"], *(m["text"][-9:] for m in data["messages"])])
    }
    set_policy(admin, summarises=True)
    texts = [f"About the kitchen tiles and their delivery, point {number:03}" for number in range(25)]
    return remember_all(agent, texts, kind="message", thread="tiles", tags=["home"])


def test_neither_sends_anything_until_it_is_turned_on(agent, llm):
    remember_all(agent, [OLD, NEW])
    remember_all(agent, ["Hello"] * 25, kind="message", thread="chat")

    judge_due_proposals()
    summarise()

    assert llm.requests == []


def test_the_judge_puts_the_current_statement_first_and_ends_nothing(admin, agent, llm):
    llm.reply = lambda data: {"verdict": "replaces"}
    older = remember(admin, OLD, tier="facts")
    set_policy(admin, judges=True)
    newer = remember(agent, NEW)
    embed_all()

    judge_due_proposals()

    text = context_of(agent, "How many connections has the pool?")
    assert text.index(NEW) < text.index("outdated=") < text.index(OLD)
    assert reread(agent, older).status == "active"
    assert "outdated=" not in context_of(agent, "How many connections has the pool?", curated_only=True)
    edit(agent, newer, content="The pool is warm")
    assert not Judgement.objects.exists()


def test_a_summary_is_kept_up_to_date_and_told_where_messages_do_not_fit(agent, chat):
    summarise()
    remember(agent, "The tiles come on a zebrafish", kind="message", thread="tiles", tags=["home"])
    remember(agent, "For another scope: walrusses", kind="message", thread="tiles", tags=["work"])
    summarise()
    embed_all()

    [summary] = listed(agent, kinds=["summary"])
    assert (summary[:9], summary[-9:], summary.count("point")) == ("point 000", "zebrafish", 25)
    assert listed(agent, needs_review=True) == []
    assert 'summary="a model' in context_of(agent, "the kitchen tiles", token_budget=600)
    assert "summary=" not in context_of(agent, "the kitchen tiles", token_budget=5000)


def test_a_summary_forgets_a_message_that_is_deleted(agent, chat):
    summarise()

    delete_memories(agent, MemoryFilter(contains="point 007", kinds=["message"]))

    assert tables_holding("point 007") == []
    summarise()
    assert listed(agent, kinds=["summary"])[0].count("point") == 24
