"""Teamlore over HTTP beside mem0 in process, on the same data, model and Postgres."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from benchmarks.bench import Bench, Report, milliseconds, p50, p95
from benchmarks.datasets import Scope, averages, recall_and_ndcg
from benchmarks.mem0_setup import mem0_beside

_TURN = 25


def compare(bench: Bench) -> Report:
    """The first figures are those of chats among people."""
    with mem0_beside(bench.installation) as ask:
        by_set = {name: _compare_on(bench, ask, scopes) for name, scopes in bench.sets.items()}
    chats = next(name for name, scopes in bench.sets.items() if scopes[0] in bench.conversations)
    return by_set[chats] | {"by set": by_set}


def _compare_on(bench: Bench, ask: Callable[..., Any], scopes: Sequence[Scope]) -> Report:
    times: dict[str, list[float]] = defaultdict(list)
    scores = defaultdict(list)
    for scope in scopes:
        api, [stored_as] = bench.loaded(scope, text_only=False)
        ask(scope=scope.name, add=scope.memories, query="warm up")
        for start in range(0, len(scope.answerable), _TURN):
            queries = scope.answerable[start : start + _TURN]
            times["search"] += [milliseconds(api.search, query["text"]) for query in queries]
            for query in queries:
                reply = ask(scope=scope.name, query=query["text"])
                times["mem0"].append(reply["ms"])
                scores["mem0"].append(recall_and_ndcg(reply["rows"], set(query["relevant"])))
        for query in scope.answerable:
            ranked = [hit["id"] for hit in api.search(query["text"])]
            scores["search"].append(recall_and_ndcg(ranked, {stored_as[row] for row in query["relevant"]}))
    return {
        "Teamlore p50, p95 ms": [p50(times["search"]), p95(times["search"])],
        "mem0 p50, p95 ms": [p50(times["mem0"]), p95(times["mem0"])],
        "ratio": round(p50(times["search"]) / p50(times["mem0"]), 2),
        "Teamlore recall, nDCG": averages(scores["search"]),
        "mem0 recall, nDCG": averages(scores["mem0"]),
    }
