"""What search finds, and what context hands an agent."""

import html
import statistics
from collections import defaultdict

from benchmarks.datasets import averages, is_across_languages, recall_and_ndcg
from tests.support.installation import Installation

CONTEXT = "query($task: String!) { memoryContext(input: {task: $task}) { text tokens memories { id } } }"
MULTILINGUAL = "local:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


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


def context(bench):
    figures = {}
    for name, scopes in bench.sets.items():
        results = []
        for scope in scopes:
            api, [stored_as] = bench.loaded(scope, text_only=False)
            asked = [query for query in scope.queries if not is_across_languages(query)]
            results += [(query, handed_over(api, query, stored_as)) for query in asked]
        figures[name] = _by_kind(results)
    teams = [bench.loaded(scope, text_only=False)[0] for scope in bench.conversations]
    texts = [api(CONTEXT, task=query["text"])["text"] for api in teams for query in bench.documents[0].queries]
    return figures | {"silent on another set's queries": round(statistics.fmean(not text for text in texts), 3)}


def across_languages(bench):
    results = []
    with Installation(TEAMLORE_EMBEDDER=MULTILINGUAL) as installation:
        installation.start()
        for scope in (scope for scopes in bench.sets.values() for scope in scopes):
            if asked := list(filter(is_across_languages, scope.queries)):
                api = installation.api(scope.name)
                stored_as = scope.stored_as(api.store(scope.inputs()))
                api.wait_until_indexed(1800)
                results += [(query, handed_over(api, query, stored_as)) for query in asked]
    return _by_kind(results)


def _alone(bench, scope, text_only=False):
    api, [stored_as] = bench.loaded(scope, text_only=text_only)
    return _scores(api, scope, stored_as)


def _scores(api, scope, stored_as):
    return [
        recall_and_ndcg([hit["id"] for hit in api.search(query["text"])], {stored_as[row] for row in query["relevant"]})
        for query in scope.answerable
    ]


def handed_over(api, query, stored_as):
    """docs/performance.md says what each figure means."""
    block = api(CONTEXT, task=query["text"])
    if not (relevant := {stored_as[row] for row in query["relevant"]}):
        return {"silent": not block["text"]}
    told = relevant & {memory["id"] for memory in block["memories"]}
    ranked = [hit["id"] for hit in api.search(query["text"])]
    figures = {"evidence": len(told) / len(relevant), "tokens": block["tokens"], "first": ranked[0] in relevant}
    if answers := query.get("answers"):
        figures["answer"] = statistics.fmean(_folded(answer) in _folded(block["text"]) for answer in answers)
    if outdated := {stored_as[row] for row in query.get("outdated", [])}:
        leading = next((each for each in ranked if each in relevant | outdated), None)
        figures |= {"current first": leading in relevant, "current told": bool(told)}
    return figures


def _folded(text):
    return " ".join(html.unescape(text).casefold().split())


def _by_kind(results):
    values = defaultdict(lambda: defaultdict(list))
    for query, figures in results:
        for kind in {"all", query.get("kind", "all")}:
            for name, value in figures.items():
                values[kind][name].append(value)
    return {
        kind: ", ".join(f"{name} {round(statistics.fmean(each), 3):g}" for name, each in of_kind.items())
        for kind, of_kind in sorted(values.items())
    }
