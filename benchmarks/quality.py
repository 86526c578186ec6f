"""What search finds."""

from collections.abc import Mapping

from benchmarks.bench import Bench, Report
from benchmarks.datasets import Scope, averages, recall_and_ndcg
from tests.support.installation import Api


def alone(bench: Bench) -> Report:
    figures = {}
    for name, scopes in bench.sets.items():
        figures[name] = averages([score for scope in scopes for score in _alone(bench, scope)])
        if scopes[0].is_conversation:
            as_text = [score for scope in scopes for score in _alone(bench, scope, text_only=True)]
            figures[f"{name}, text only"] = averages(as_text)
    return figures


def mixed(bench: Bench) -> Report:
    scopes = bench.conversations[0], bench.documents[0]
    api, stored = bench.loaded(*scopes)
    return {
        scope.name: {"alone": averages(_alone(bench, scope)), "together": averages(_scores(api, scope, stored_as))}
        for scope, stored_as in zip(scopes, stored, strict=True)
    }


def _alone(bench: Bench, scope: Scope, text_only: bool = False) -> list[tuple[float, float]]:
    api, [stored_as] = bench.loaded(scope, text_only=text_only)
    return _scores(api, scope, stored_as)


def _scores(api: Api, scope: Scope, stored_as: Mapping[str, str]) -> list[tuple[float, float]]:
    return [
        recall_and_ndcg([hit["id"] for hit in api.search(query["text"])], {stored_as[row] for row in query["relevant"]})
        for query in scope.answerable
    ]
