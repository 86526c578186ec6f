"""Fit apps/search/weights.json: python -m benchmarks.fit_ranking DATA

It runs the real search over every retrieval set in DATA, once for each thing that a memory can be compared
with, and fits the weights on all of them together. It also prints what each set scores when it is left out.
"""

import json
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.bench import set_up_django
from benchmarks.datasets import averages, read_sets, recall_and_ndcg
from benchmarks.softmax_fit import Example, fit
from tests.support.installation import Installation

LIKENESS = ["similarity", "rare_word_similarity", "thread_similarity", "keywords", "word_match", "thread_match"]
OF_CONVERSATIONS = ["question_match", "question_similarity", "few_words", "length"]
IN_FAVOUR = ["question_match", "question_similarity", "few_words"]
#: Only chats among people ask for dates and authors, so every sort takes its weights from those.
NAMED = ["date", "author"]
#: Set by design, since the sets have few questions that call for them, or none.
FIXED = {"exact_date": 0.18, "time_asked_for": 0.5, "assistant_asked_for": 0.8}
SIGNALS = [*LIKENESS, *OF_CONVERSATIONS, *NAMED, *FIXED, "assistant", "preference", "excess_length", "asks"]
#: Shared words alone are weaker evidence than shared meaning.
LIKENESS_TOTAL = {"keywords": 0.7, "vectors": 1.0, "tokens": 1.0}


@dataclass(frozen=True)
class Question(Example):
    set_name: str
    scope: str
    ids: list
    relevant: set


def main(data):
    with Installation() as installation:
        set_up_django(installation.start())
        write_weights(list(load_teams(installation, read_sets(data))))


def load_teams(installation, sets):
    for set_name, scopes in sets.items():
        for scope in scopes:
            for text_only in [False, True] if scope.is_conversation else [False]:
                group = f"{set_name}, text only" if text_only else set_name
                api = installation.api(team := f"{group} {scope.name}")
                ids = api.store(scope.inputs(text_only))
                api.wait_until_indexed(1800)
                yield set_name, group, team, scope, scope.stored_as(ids)


def write_weights(teams):
    from apps.search.relevance import SORTS, WEIGHTS_FILE

    profiles = {}
    for basis, total in LIKENESS_TOTAL.items():
        questions = [question for team in teams for question in questions_of(basis, *team)]
        weights = fit_weights(questions, total)
        for sort, row in zip(SORTS, weights, strict=True):
            profiles[f"{basis}/{sort}"] = as_profile(sort, row)
        print(f"{basis}, fitted on all:", scores(questions, weights))
        print(f"{basis}, each set left out:", left_out(questions, total, lambda each: each.set_name))
    print("tokens, each scope left out:", left_out(questions, total, lambda each: each.scope))
    WEIGHTS_FILE.write_text(json.dumps(profiles, indent=2) + "\n")


def questions_of(basis, set_name, group, team, scope, stored_as):
    from apps.core.database import snapshot
    from apps.index.spaces import active_space
    from apps.memories.filters import IN_USE
    from apps.search.lookups import Lookups
    from apps.search.pools import Pool
    from apps.search.query import Query
    from apps.search.query_embedding import embed_query
    from apps.search.ranking import rank_by_signals
    from apps.search.relevance import sorts_of
    from apps.teams.members import TeamReference, operator_of

    actor = operator_of(TeamReference(team=team))
    space, pool = active_space(actor.team_id), Pool.of(actor.scope, IN_USE)
    for asked in scope.answerable:
        window = embed_query(space, asked["text"])
        window = {"keywords": None, "vectors": replace(window, tokens=None), "tokens": window}[basis]
        with snapshot():
            query = Query.of_text(actor.team_id, asked["text"], lambda window=window: window)
            ranking = rank_by_signals(Lookups(query, pool, space, 10))
        if ranking and (window is None or window.is_understood):
            rows = [ranking.scoring.names.index(name) for name in SIGNALS]
            values, ids = ranking.scoring.values[rows, : ranking.count].T, ranking.evidence.ids[: ranking.count]
            relevant = {stored_as[item] for item in asked["relevant"]}
            sort = sorts_of(ranking.evidence)[0]
            yield Question(group, sort, values, np.isin(ids, list(relevant)), set_name, scope.name, ids, relevant)


def fit_weights(questions, total):
    """A row for each sort, whose likeness weights add up to `total`."""
    from apps.search.relevance import SORTS

    is_likeness, is_named = np.isin(SIGNALS, LIKENESS), np.isin(SIGNALS, NAMED)
    allowed = np.ones((len(SORTS), len(SIGNALS)), bool)
    allowed[SORTS.index("text"), np.isin(SIGNALS, OF_CONVERSATIONS)] = False
    weights = fit(questions, allowed, never_negative=is_likeness | np.isin(SIGNALS, IN_FAVOUR))
    weights /= weights[:, is_likeness].sum(axis=1, keepdims=True)
    weights[:, is_named] = weights[SORTS.index("conversation"), is_named]
    weights *= total
    weights[:, np.isin(SIGNALS, list(FIXED))] = list(FIXED.values())
    return weights


def as_profile(sort, row):
    profile = dict(zip(SIGNALS, row.tolist(), strict=True))
    if sort == "text":  # It has no neighbours, so each of these pairs is one signal.
        profile["word_match"] += profile.pop("thread_match")
        profile["rare_word_similarity"] += profile.pop("thread_similarity")
    if sort != "assistant":
        del profile["assistant"], profile["assistant_asked_for"]
    return {name: rounded for name, weight in profile.items() if (rounded := round(weight, 3))}


def left_out(questions, total, part_of):
    results = {}
    for part in dict.fromkeys(map(part_of, questions)):
        weights = fit_weights([each for each in questions if part_of(each) != part], total)
        for each in (each for each in questions if part_of(each) == part):
            results.setdefault(each.group, []).append(_score(each, weights))
    return {group: averages(of_group) for group, of_group in results.items()}


def scores(questions, weights):
    groups = dict.fromkeys(each.group for each in questions)
    return {group: averages([_score(each, weights) for each in questions if each.group == group]) for group in groups}


def _score(question, weights):
    order = np.argsort(-question.values @ weights[question.sort])
    return recall_and_ndcg([question.ids[row] for row in order], question.relevant)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
