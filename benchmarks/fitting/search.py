"""Fitting search's weights, apps/search/weights.json.

The real search is run on every question, once for each thing that a memory can be compared with.
"""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from apps.core.database import snapshot
from apps.index.frequencies import Collection
from apps.index.spaces import active_space
from apps.memories.filters import IN_USE
from apps.search.lookups import Lookups
from apps.search.pools import Pools
from apps.search.query import Query
from apps.search.query_embedding import embed_query
from apps.search.ranking import Ranking, rank_by_signals
from apps.search.relevance import GENRES, genres_of
from benchmarks.datasets import Row, recall_and_ndcg
from benchmarks.fitting.logistic import Numbers
from benchmarks.fitting.softmax import Example, fit
from benchmarks.fitting.teams import Team
from benchmarks.labels import labels_in

LIKENESS = ["similarity", "rare_word_similarity", "thread_similarity", "keywords", "word_match", "thread_match"]
OF_CONVERSATIONS = ["question_match", "question_similarity", "few_words", "length"]
IN_FAVOUR = ["question_match", "question_similarity", "few_words"]
#: Only chats among people ask for dates and authors, so every genre takes its weights from those.
NAMED = ["date", "author"]
#: Set by design, since the sets have few questions that call for them, or none.
FIXED = {"exact_date": 0.18, "time_asked_for": 0.5, "assistant_asked_for": 0.8}
SIGNALS = [*LIKENESS, *OF_CONVERSATIONS, *NAMED, *FIXED, "assistant", "preference", "excess_length", "asks"]
#: Shared words alone are weaker evidence than shared meaning.
LIKENESS_TOTAL = {"keywords": 0.7, "vectors": 1.0, "tokens": 1.0}

Profiles = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Question(Example):
    team: Team
    asked: Row
    ranking: Ranking

    def ndcg(self, scores: Numbers) -> float:
        """Of the candidates in the order of `scores`. Several passages of one section count once."""
        relevant = labels_in(self.asked, "relevant")
        ranked: list[str | None] = []
        for column in np.argsort(-scores)[:10]:
            new = (self.team.labels[self.ranking.evidence.ids[column]] & relevant) - set(ranked)
            ranked.append(min(new, default=None))
        return recall_and_ndcg(ranked, relevant)[1]


def questions_of(teams: Sequence[Team], basis: str) -> list[Question]:
    return [question for team in teams for asked in team.scope.answerable for question in _ask(team, asked, basis)]


def fit_profiles(questions: Sequence[Question], basis: str) -> Profiles:
    weights = _fit_weights(questions, basis)
    return {f"{basis}/{genre}": _as_profile(genre, row) for genre, row in zip(GENRES, weights, strict=True)}


def left_out_scores(questions: Sequence[Question], basis: str) -> dict[str, tuple[float, float]]:
    """Each set's nDCG@10 with today's weights, and with weights that are fitted on the other sets alone."""
    scores = defaultdict(list)
    for name in dict.fromkeys(each.team.set_name for each in questions):
        weights = _fit_weights([each for each in questions if each.team.set_name != name], basis)
        for each in (each for each in questions if each.team.set_name == name):
            scores[each.group].append((each.ndcg(sums_of(each.ranking)), each.ndcg(each.values @ weights[each.genre])))
    return {
        group: (statistics.fmean(today for today, _ in pairs), statistics.fmean(fitted for _, fitted in pairs))
        for group, pairs in scores.items()
    }


def sums_of(ranking: Ranking) -> Numbers:
    """The candidates' weighted sums, without the lift for corrections."""
    scoring = ranking.scoring
    rows = [scoring.names.index(name) for name in SIGNALS]
    return np.asarray((scoring.values * scoring.weights)[rows, : ranking.count].sum(axis=0))


def _ask(team: Team, asked: Row, basis: str) -> Iterator[Question]:
    reader = team.reader_for(asked)
    if not (space := active_space(reader.team_id)):
        return
    full = embed_query(space, asked["text"])
    window = {"keywords": None, "vectors": replace(full, tokens=None), "tokens": full}[basis]
    with snapshot():
        pools = Pools.of(reader.scope, IN_USE, is_broad=True)
        query = Query.of_text(Collection(reader.team_id, private_ids=pools.private_ids), asked["text"], lambda: window)
        ranking = rank_by_signals(Lookups(query, pools, space, 10))
    if ranking and (window is None or window.is_understood):
        values = np.array([ranking.signal(name)[: ranking.count] for name in SIGNALS]).T
        relevant = team.ids_with(labels_in(asked, "relevant"))
        is_relevant = np.array([id in relevant for id in ranking.evidence.ids[: ranking.count]])
        group = f"{team.set_name}{team.form}"
        yield Question(group, genres_of(ranking.evidence)[0], values, is_relevant, team, asked, ranking)


def _fit_weights(questions: Sequence[Question], basis: str) -> Numbers:
    """A row for each genre, whose likeness weights add up to the basis's total."""
    is_likeness, is_named = np.isin(SIGNALS, LIKENESS), np.isin(SIGNALS, NAMED)
    allowed = np.ones((len(GENRES), len(SIGNALS)), bool)
    allowed[GENRES.index("text"), np.isin(SIGNALS, OF_CONVERSATIONS)] = False
    weights = fit(questions, allowed, never_negative=is_likeness | np.isin(SIGNALS, IN_FAVOUR))
    weights /= weights[:, is_likeness].sum(axis=1, keepdims=True).clip(1e-9)
    weights[:, is_named] = weights[GENRES.index("conversation"), is_named]
    weights *= LIKENESS_TOTAL[basis]
    weights[:, np.isin(SIGNALS, list(FIXED))] = list(FIXED.values())
    return weights


def _as_profile(genre: str, row: Numbers) -> dict[str, float]:
    profile = dict(zip(SIGNALS, row.tolist(), strict=True))
    if genre == "text":  # It has no neighbours, so each of these pairs is one signal.
        profile["word_match"] += profile.pop("thread_match")
        profile["rare_word_similarity"] += profile.pop("thread_similarity")
    if genre != "assistant":
        del profile["assistant"], profile["assistant_asked_for"]
    return {name: rounded for name, weight in profile.items() if (rounded := round(weight, 3))}
