"""Every prompt, on the real language model that TEAMLORE_LLM names. The first figure of each counts usable answers."""

import os
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from benchmarks.bench import Bench, Report
from benchmarks.context import TEXT_ALONE
from benchmarks.datasets import Row, Scope
from benchmarks.labels import figures_of
from benchmarks.similar import read_pairs
from tests.support.installation import Api, wait_for

if TYPE_CHECKING:  # Models can be imported only once Django is set up.
    from apps.core.actor import Actor


_MESSAGES_LEARNED_FROM = 36
_LEARN = "mutation($input: LearnInput!) { learn(input: $input) { id } }"
_LEARNING = "query($id: ID!) { learning(id: $id) { state memories { content } } }"
_FAILURES = [
    ("Deploy the gateway", "ERR_CONN_4012: the client certificate expired on 2026-03-01"),
    ("Send the newsletter", "SMTP 550: the daily limit of 2000 messages was reached"),
    ("Import the leads", "KeyError: 'email' in row 14 of leads.csv"),
    ("Rebuild the index", "No space left on device: /var/lib/search"),
]
_RESULTS = [
    ("Research Acme", "Acme has 240 staff in Denver. Its buyer, Ann Lee, wants quotes by email only."),
    ("Check the supplier", "Nordwand ships from Graz within 12 days, and its minimum order is 50 tents."),
    ("Profile the API", "The /orders route is slow because it lacks an index on customer_id."),
    ("Price watch", "Summit Supply cut the Ridgeline 2 tent from $329 to $299."),
]
_ENTITIES = [
    ("Acme Corp", "Acme Corp sells tents", "company"),
    ("Ann Lee", "Ann Lee approves the budget", "person"),
    ("Denver", "The warehouse is in Denver", "location"),
    ("PostgreSQL", "Orders are stored in PostgreSQL", "technology"),
    ("Ridgeline 2", "The Ridgeline 2 tent costs $299", "product"),
    ("Black Friday", "Prices drop on Black Friday", "event"),
]


def needs_a_model(part: Callable[[Bench], Report]) -> Callable[[Bench], Report]:
    return lambda bench: part(bench) if os.environ.get("TEAMLORE_LLM") else {"skipped": "TEAMLORE_LLM is not set"}


@needs_a_model
def judge(bench: Bench) -> Report:
    from apps.learning.judging import judge

    team_id, pairs = _operator(bench).team_id, read_pairs(bench)
    verdicts = [_or_none(judge, team_id, pair["old"], pair["new"]) for pair in pairs]
    outcomes = Counter(f"{pair['label']} as {verdict}" for pair, verdict in zip(pairs, verdicts, strict=True))
    right = statistics.fmean(pair["label"] == verdict for pair, verdict in zip(pairs, verdicts, strict=True))
    return {"usable": _usable(verdicts), "accuracy": round(right, 2), **dict(sorted(outcomes.items()))}


@needs_a_model
def other_prompts(bench: Bench) -> Report:
    from apps.graph.tidying import opinion_of
    from apps.learning.summaries import summarise
    from apps.memories.models import Memory
    from apps.runs import extraction, lessons
    from apps.runs.inputs import RunReport
    from apps.runs.models import Run

    team_id = _operator(bench).team_id
    run = Run(team_id=team_id, writer_name="benchmark", run_id="1")
    failed = [RunReport(run_id="1", status="failed", title=t, steps=[{"id": "a", "error": e}]) for t, e in _FAILURES]
    done = [RunReport(run_id="1", status="succeeded", title=t, steps=[{"id": "a", "output": o}]) for t, o in _RESULTS]
    rows = bench.conversations[0].memories
    messages = [Memory(content=row["text"], author=row["author"], occurred_at=run.created_at) for row in rows[:80]]
    opinions = [_or_none(opinion_of, team_id, name, sentence) for name, sentence, _ in _ENTITIES]
    right = sum(bool(each) and each.type == entity[2] for each, entity in zip(opinions, _ENTITIES, strict=True))
    return {
        "lessons": _usable([_or_none(lessons.summarise, run, report) for report in failed]),
        "extraction": _usable([_or_none(extraction.extract, run, report) for report in done]),
        "summaries": _usable([_or_none(summarise, team_id, "", messages[at : at + 20]) for at in range(0, 80, 20)]),
        "entity types": f"{_usable(opinions)}, {right} right",
    }


@needs_a_model
def learning(bench: Bench) -> Report:
    """The start of a chat with an assistant, and the questions whose evidence lies there."""
    whole = max(bench.chats_with_an_assistant, key=lambda scope: len(_answered_at_the_start(scope)))
    rows, queries = whole.memories[:_MESSAGES_LEARNED_FROM], _answered_at_the_start(whole)
    api, _ = bench.loaded(replace(whole, memories=rows))

    learner, results = bench.new_team(), []
    for start in range(0, len(rows), 6):
        turns = [
            {"role": r["author"], "content": r["text"], "occurredAt": r["occurred_at"]} for r in rows[start : start + 6]
        ]
        id = learner(_LEARN, input={"messages": turns, "thread": rows[start]["thread"]})["id"]
        results.append(wait_for(lambda id=id: _finished(learner(_LEARNING, id=id)), 3600, every=0.5))
    bench.settle(learner)

    def answer(team: Api) -> float:
        texts = [(query, team(TEXT_ALONE, input={"task": query["text"]})["text"]) for query in queries]
        return round(statistics.fmean(figures_of(query, text, [])["answer"] for query, text in texts), 2)

    return {
        "usable": f"{sum(result['state'] == 'DONE' for result in results)} of {len(results)}",
        "learned": [memory["content"] for result in results for memory in result["memories"]],
        f"answer on {len(queries)} questions": {"without": answer(api), "with": answer(learner)},
    }


def _answered_at_the_start(scope: Scope) -> list[Row]:
    start = {row["id"] for row in scope.memories[:_MESSAGES_LEARNED_FROM]}
    return [query for query in scope.answerable if query.get("answers") and start & set(query["relevant"])]


def _finished(learning: Row) -> Any:
    return learning["state"] != "PENDING" and learning


def _operator(bench: Bench) -> "Actor":
    from apps.teams.members import TeamReference, operator_of

    return operator_of(TeamReference(team="prompts"), create=True)


def _or_none(ask: Callable[..., Any], *arguments: Any) -> Any:
    from apps.providers.language import LanguageModelFailed

    try:
        return ask(*arguments)
    except LanguageModelFailed:
        return None


def _usable(answers: Sequence[object]) -> str:
    return f"{sum(map(bool, answers))} of {len(answers)}"
