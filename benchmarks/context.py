"""What context hands an agent, and how long that takes beside a search."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from benchmarks.bench import Bench, Report, in_turns, p50
from benchmarks.datasets import Row, Scope, as_input, is_across_languages
from benchmarks.labels import Figures, figures_of, labels_of_passage, means_by_kind
from tests.support.installation import Api, Installation, wait_for

CONTEXT = "query($input: ContextInput!) { memoryContext(input: $input) { text memories { id documentId metadata } } }"
TEXT_ALONE = "query($input: ContextInput!) { memoryContext(input: $input) { text } }"
UPLOAD = "mutation($input: KnowledgeInput!) { uploadKnowledge(input: $input) { id } }"
STATE = "query($id: ID!) { document(id: $id) { state } }"
MULTILINGUAL = "local:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_TEXT_OF_AN_ENTRY = re.compile(r"<memory [^>]*>(.*?)</memory>", re.DOTALL)


class Team:
    """A scope of a set in a running server, documents and end users included."""

    def __init__(self, api: Api, scope: Scope) -> None:
        self.api, self.scope, self._labels = api, scope, defaultdict(set)
        documents = [api(UPLOAD, input={"name": row["id"], "content": row["text"]})["id"] for row in scope.documents]
        wait_for(lambda: all(api(STATE, id=id)["state"] != "PENDING" for id in documents), 1800, every=0.2)
        for end_user in dict.fromkeys(row.get("end_user") for row in scope.memories):
            api.end_user = end_user
            rows = [row for row in scope.memories if row.get("end_user") == end_user]
            for row, id in zip(rows, api.store([as_input(row) for row in rows]), strict=True):
                self._labels[id].add(row["id"])
            api.wait_until_indexed(1800)

    def ask(self, query: Row, document: str = CONTEXT, **fields: Any) -> Any:
        self.api.end_user = query.get("end_user")
        return self.api(document, input={"task": query["text"], "recent": query.get("recent"), **fields})

    def search(self, query: Row) -> Any:
        self.api.end_user = query.get("end_user")
        return self.api.search(query["text"])

    def figures(self, query: Row) -> Figures:
        block = self.ask(query)
        return figures_of(query, block["text"], [self._labels_of(memory) for memory in block["memories"]])

    def _labels_of(self, memory: Row) -> set[str]:
        if memory["documentId"]:
            return labels_of_passage(memory["metadata"]["document"], memory["metadata"].get("headings", ()))
        return self._labels[memory["id"]]


def handed_over(bench: Bench) -> Report:
    figures = {}
    for name, scopes in bench.all_sets.items():
        teams = [Team(bench.new_team(), scope) for scope in scopes]
        bench.wait_until_tuned()
        asked = [(team, query) for team in teams for query in team.scope.queries]
        figures[name] = {
            **means_by_kind((query, team.figures(query)) for team, query in asked),
            "share of markup in a compact block": _share_of_markup(asked),
            "time against a search": _time_against_search([each for each in asked if "recent" not in each[1]]),
            "the same with recent turns": _time_against_search([each for each in asked if "recent" in each[1]]),
        }
    return figures


def across_languages(bench: Bench) -> Report:
    results = []
    with _multilingual_server(bench) as installation:
        for scope in (scope for scopes in bench.sets.values() for scope in scopes):
            if asked := list(filter(is_across_languages, scope.queries)):
                team = Team(installation.api(scope.name), scope)
                results += [(query, team.figures(query)) for query in asked]
    return means_by_kind(results)


@contextmanager
def _multilingual_server(bench: Bench) -> Iterator[Installation]:
    if bench.is_quick:  # Any model will do, which saves a download and a second server.
        yield bench.installation
        return
    with Installation(TEAMLORE_EMBEDDER=MULTILINGUAL) as installation:
        yield installation.start()


def _share_of_markup(asked: Sequence[tuple[Team, Row]]) -> float:
    blocks = [text for team, query in asked if (text := team.ask(query, TEXT_ALONE, compact=True)["text"])]
    return round(statistics.fmean(1 - len("".join(_TEXT_OF_AN_ENTRY.findall(text))) / len(text) for text in blocks), 2)


def _time_against_search(asked: Sequence[tuple[Team, Row]]) -> float | None:
    calls = {"search": lambda each: each[0].search(each[1]), "context": lambda each: each[0].ask(each[1], TEXT_ALONE)}
    times = in_turns(calls, asked)
    return round(p50(times["context"]) / p50(times["search"]), 2) if asked else None
