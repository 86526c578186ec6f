"""The stages of a search: candidates, fusion, threads, signals, and the tier boost."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from apps.search import relevance, signals
from apps.search.evidence import Evidence, measure
from apps.search.fusion import first_texts, fuse
from apps.search.intent import asks_about_the_past
from apps.search.lookups import Lookups
from apps.search.query import Query
from apps.search.relevance import Scoring
from apps.search.threads import read_threads
from apps.search.updates import update_lifts

CURATED_BOOST = 0.10

SHORTLIST = 30
THREADS_READ = 12


@dataclass(frozen=True)
class Ranking:
    """The first `count` columns of the evidence are candidates; the rest were read as their neighbours."""

    lookups: Lookups
    evidence: Evidence
    scoring: Scoring
    relevance: NDArray[np.float64]
    count: int

    @property
    def query(self) -> Query:
        return self.lookups.query

    @property
    def scores(self) -> NDArray[np.float64]:
        return self.relevance + CURATED_BOOST * self.evidence.is_curated

    def ids_of(self, columns: Iterable[int]) -> list[str]:
        return [self.evidence.ids[column] for column in columns]

    def best_first(self, min_relevance: float = 0, *, with_copies: bool = False) -> list[int]:
        """The candidates' columns, best first and the latest in a tie. Of identical texts, the best stands for all."""
        evidence = self.evidence
        order = list(zip(self.scores.tolist(), evidence.timestamps.tolist(), evidence.ids, strict=True))
        passing = np.flatnonzero(self.relevance[: self.count] >= min_relevance).tolist()
        columns = sorted(passing, key=order.__getitem__, reverse=True)
        by_text: dict[np.int64, int] = {}
        for column in columns:
            by_text.setdefault(evidence.digests[column], column)
        return columns if with_copies else list(by_text.values())


def rank_by_similarity(lookups: Lookups) -> Ranking | None:
    if not (evidence := _measure_all(lookups)):
        return None
    return _ranking(lookups, evidence, Scoring.by_one("similarity", evidence.similarity))


def rank_by_keywords(lookups: Lookups) -> Ranking | None:
    if not (evidence := _measure_all(lookups)):
        return None
    return _ranking(lookups, evidence, Scoring.by_one("keywords", signals.keyword_score(lookups.query, evidence)))


def rank_by_signals(lookups: Lookups) -> Ranking | None:
    query = lookups.query
    found = fuse(query, lookups.make(is_hybrid=True))
    if not (shortlist := first_texts(found, max(SHORTLIST, 2 * lookups.limit))):
        return None
    threads = read_threads(lookups.pool, shortlist, max(THREADS_READ, lookups.limit))
    ranked = list(dict.fromkeys(shortlist + threads.ranked))
    evidence = measure(list(dict.fromkeys([*ranked, *threads.previous, *threads.following])), query, lookups.space)
    values = signals.all_signals(query, evidence, threads)
    scoring = relevance.weigh(values, relevance.profiles_of(query, evidence))
    if query.is_understood and not query.periods and not asks_about_the_past(query.text):
        scoring = scoring.plus("update", update_lifts(lookups, evidence, scoring.sums, len(ranked)))
    return Ranking(lookups, evidence, scoring, relevance.squeeze(scoring.sums).clip(0, 1), len(ranked))


def _measure_all(lookups: Lookups) -> Evidence | None:
    ids = list({memory_id: None for lookup in lookups.make(is_hybrid=False) for memory_id in lookup.found})
    return measure(ids, lookups.query, lookups.space) if ids else None


def _ranking(lookups: Lookups, evidence: Evidence, scoring: Scoring) -> Ranking:
    return Ranking(lookups, evidence, scoring, scoring.sums.clip(0, 1), len(evidence.ids))
