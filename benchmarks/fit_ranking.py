"""Fit apps/search/weights.json: python -m benchmarks.fit_ranking DATA

It runs the real search over every retrieval set in DATA, once for each thing that a memory can be compared
with, and fits one weight to each signal so that relevant memories lead (a softmax loss over the candidates).
"""

import json
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.bench import set_up_django
from benchmarks.datasets import averages, read_sets, recall_and_ndcg
from tests.support.installation import Installation

LIKENESS = {
    "text": ["similarity", "rare_word_similarity", "keywords", "word_match"],
    "conversation": [
        "similarity",
        "rare_word_similarity",
        "thread_similarity",
        "keywords",
        "word_match",
        "thread_match",
    ],
}
OTHERS = {
    "text": ["asks"],
    "conversation": ["question_match", "question_similarity", "date", "author", "length", "asks"],
}
#: Shared words alone are weaker evidence than shared meaning.
LIKENESS_TOTAL = {"keywords": 0.7, "vectors": 1.0, "tokens": 1.0}
PENALTY = 2e-4


@dataclass(frozen=True)
class Example:
    group: str
    set_name: str
    signals: dict
    ids: list
    relevant: set


def main(data):
    with Installation() as installation:
        set_up_django(installation.start())
        weights = fit_all(list(load_teams(installation, read_sets(data))))

    from apps.search.relevance import WEIGHTS_FILE

    WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n")


def load_teams(installation, sets):
    for set_name, scopes in sets.items():
        for scope in scopes:
            for sort in ["conversation", "text"] if scope.is_conversation else ["text"]:
                api = installation.api(team := f"{scope.name} as {sort}")
                ids = api.store(scope.inputs(text_only=sort == "text"))
                api.wait_until_indexed(1800)
                yield set_name, team, sort, scope, scope.stored_as(ids)


def fit_all(teams):
    weights = {}
    for basis, total in LIKENESS_TOTAL.items():
        for sort in ("conversation", "text"):
            examples = [example for team in teams if team[2] == sort for example in examples_of(basis, *team)]
            names = LIKENESS[sort] + OTHERS[sort]
            fitted = dict(zip(names, fit(examples, names, len(LIKENESS[sort])), strict=True))
            scale = total / sum(fitted[name] for name in LIKENESS[sort])
            profile = {name: rounded for name in names if (rounded := round(fitted[name] * scale, 3))}
            if sort == "text":  # The sets' other texts have no dates or authors to learn from.
                profile |= {name: weights[f"{basis}/conversation"][name] for name in ("date", "author")}
            weights[f"{basis}/{sort}"] = profile
            print(f"{basis}/{sort}, each scope held out:", held_out_scores(examples, names, len(LIKENESS[sort])))
    return weights


def examples_of(basis, set_name, team, sort, scope, stored_as):
    from apps.core.database import snapshot
    from apps.index.spaces import active_space
    from apps.memories.filters import IN_USE
    from apps.search.pools import Pool
    from apps.search.query import Query
    from apps.search.query_embedding import embed_query
    from apps.search.ranking import Ranker
    from apps.teams.members import TeamReference, operator_of

    actor = operator_of(TeamReference(team=team))
    space, pool = active_space(actor.team_id), Pool.of(actor.scope() & IN_USE)
    for question in scope.queries:
        window = embed_query(space, question["text"])
        window = {"keywords": None, "vectors": replace(window, tokens=None), "tokens": window}[basis]
        with snapshot():
            query = Query.of_text(actor.team_id, question["text"], lambda window=window: window)
            ranking = Ranker(query, pool, space, 10).hybrid()
        if ranking:
            signals = dict(zip(ranking.scoring.names, ranking.scoring.values[:, : ranking.count], strict=True))
            relevant = {stored_as[item] for item in question["relevant"]}
            yield Example(team, set_name, signals, ranking.evidence.ids[: ranking.count], relevant)


def fit(examples, names, likeness_count):
    """Newton's method. A likeness may not count against a memory, so a negative one is dropped."""
    usable = [example for example in examples if example.relevant & set(example.ids)]
    sizes = {name: sum(each.set_name == name for each in usable) for name in {each.set_name for each in usable}}
    kept = np.ones(len(names), bool)
    while True:
        weights = np.zeros(kept.sum())
        lists = [(_matrix(each, names)[:, kept], _targets(each), sizes[each.set_name] * len(sizes)) for each in usable]
        for _ in range(12):
            gradient, curvature = 2 * PENALTY * weights, 2 * PENALTY * np.eye(len(weights))
            for values, targets, size in lists:
                chances = np.exp(values @ weights - (values @ weights).max())
                chances /= chances.sum()
                centred = values - chances @ values
                gradient += (chances - targets) @ values / size
                curvature += (centred.T * chances) @ centred / size
            weights -= 0.6 * np.linalg.solve(curvature, gradient)
        full = np.zeros(len(names))
        full[kept] = weights
        if full[:likeness_count].min() >= 0:
            return full.tolist()
        kept[full[:likeness_count].argmin()] = False


def held_out_scores(examples, names, likeness_count):
    scores = {}
    for group in dict.fromkeys(example.group for example in examples):
        weights = fit([example for example in examples if example.group != group], names, likeness_count)
        for example in (example for example in examples if example.group == group):
            ranked = [example.ids[row] for row in np.argsort(-_matrix(example, names) @ weights)]
            scores.setdefault(example.set_name, []).append(recall_and_ndcg(ranked, example.relevant))
    return {name: averages(of_set) for name, of_set in scores.items()}


def _matrix(example, names):
    return np.array([example.signals[name] for name in names]).T


def _targets(example):
    marks = np.array([memory_id in example.relevant for memory_id in example.ids], float)
    return marks / marks.sum()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
