"""What search finds."""

from benchmarks.datasets import averages, recall_and_ndcg


def alone(bench):
    figures = {}
    for name, scopes in bench.sets.items():
        figures[name] = averages([score for scope in scopes for score in _alone(bench, scope)])
        if scopes[0].is_conversation:
            as_text = [score for scope in scopes for score in _alone(bench, scope, text_only=True)]
            figures[f"{name}, text only"] = averages(as_text)
    return figures


def mixed(bench):
    scopes = bench.conversations[0], bench.documents[0]
    api, stored = bench.loaded(*scopes)
    return {
        scope.name: {"alone": averages(_alone(bench, scope)), "together": averages(_scores(api, scope, stored_as))}
        for scope, stored_as in zip(scopes, stored, strict=True)
    }


def _alone(bench, scope, text_only=False):
    api, [stored_as] = bench.loaded(scope, text_only=text_only)
    return _scores(api, scope, stored_as)


def _scores(api, scope, stored_as):
    return [
        recall_and_ndcg([hit["id"] for hit in api.search(query["text"])], {stored_as[row] for row in query["relevant"]})
        for query in scope.answerable
    ]
