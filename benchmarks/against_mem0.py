"""Teamlore over HTTP beside mem0 in process, on the same conversations, model and Postgres."""

from benchmarks.bench import milliseconds, p50, p95
from benchmarks.datasets import averages, recall_and_ndcg
from benchmarks.mem0_setup import mem0_beside

_TURN = 25


def latency(bench):
    ours, theirs, their_scores = [], [], []
    with mem0_beside(bench.installation) as ask:
        for scope in bench.conversations:
            api, _ = bench.loaded(scope, text_only=False)
            ask(scope=scope.name, add=scope.memories, query="warm up")
            api.search("warm up")
            for start in range(0, len(scope.queries), _TURN):
                queries = scope.queries[start : start + _TURN]
                ours += [milliseconds(api.search, query["text"]) for query in queries]
                for query in queries:
                    reply = ask(scope=scope.name, query=query["text"])
                    theirs.append(reply["ms"])
                    their_scores.append(recall_and_ndcg(reply["rows"], set(query["relevant"])))
    return {
        "Teamlore p50, p95 ms": [p50(ours), p95(ours)],
        "mem0 p50, p95 ms": [p50(theirs), p95(theirs)],
        "ratio": round(p50(ours) / p50(theirs), 2),
        "mem0 recall, nDCG": averages(their_scores),
    }
