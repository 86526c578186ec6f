"""The stages of a search: candidates, fusion, threads, signals, and the tier boost."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from more_itertools import interleave_longest, unique_everseen
from numpy.typing import NDArray

from apps.search import relevance, signals
from apps.search.evidence import Evidence, read_evidence
from apps.search.fusion import first_texts, fuse
from apps.search.lookups import Lookups
from apps.search.named import ids_named
from apps.search.query import Query
from apps.search.relevance import Scoring
from apps.search.threads import Threads, read_threads
from apps.search.updates import asks_about_the_present, update_lifts

#: Part of the API: enough to put a curated memory before a proposal that matches about as well.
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

    def signal(self, name: str) -> NDArray[np.float64]:
        return np.asarray(self.scoring.values[self.scoring.names.index(name)])

    def with_first(self, ids: Sequence[str]) -> "Ranking":
        """These candidates get a relevance of 1, and every other stays below them even with its boost."""
        if not ids:
            return self
        is_named = np.isin(self.evidence.ids, ids)
        relevance = np.where(is_named, 1, self.relevance.clip(max=1 - 2 * CURATED_BOOST))
        scoring = self.scoring.plus("id", is_named * (1 - self.scoring.sums).clip(0))
        return replace(self, scoring=scoring, relevance=relevance)

    def best_first(self, min_relevance: float = 0, *, with_copies: bool = False) -> list[int]:
        passes = self.relevance >= min_relevance
        columns = self.in_order_of(np.where(passes, self.scores, -np.inf), with_copies=with_copies)
        return [column for column in columns if passes[column]]

    def in_order_of(self, scores: NDArray[np.float64], *, with_copies: bool = False) -> list[int]:
        """The candidates' columns, best first and the latest in a tie. Of identical texts, the best stands for all."""
        evidence = self.evidence
        order = list(zip(scores.tolist(), evidence.timestamps.tolist(), evidence.ids, strict=True))
        columns = sorted(range(self.count), key=order.__getitem__, reverse=True)
        return columns if with_copies else list(unique_everseen(columns, key=evidence.digests.tolist().__getitem__))


def rank_by_similarity(lookups: Lookups) -> Ranking | None:
    if not (evidence := _evidence_of_all(lookups, also=[])):
        return None
    return _ranking(lookups, evidence, Scoring.by_one("similarity", evidence.similarity))


def rank_by_keywords(lookups: Lookups) -> Ranking | None:
    named = ids_named(lookups.query.text, lookups.pool)
    if not (evidence := _evidence_of_all(lookups, also=named)):
        return None
    scoring = Scoring.by_one("keywords", signals.keyword_score(lookups.query, evidence))
    return _ranking(lookups, evidence, scoring).with_first(named)


def rank_by_signals(lookups: Lookups) -> Ranking | None:
    named = ids_named(lookups.query.text, lookups.pool)
    rankings = rank_together([lookups], also=named)
    return rankings[0].with_first(named) if rankings else None


def rank_together(searches: Sequence[Lookups], also: Sequence[str] = ()) -> list[Ranking]:
    """Rank the candidates of several queries in one pool by each of the queries, so that all have the same columns.

    `also` has the ids of memories in the pool that are candidates whatever the lookups find.
    """
    shortlist = list(dict.fromkeys([*interleave_longest(*map(_shortlist, searches)), *also]))
    if not (searches and shortlist):
        return []
    threads = read_threads(searches[0].pool, shortlist, max(THREADS_READ, searches[0].limit))
    candidates = list(dict.fromkeys(shortlist + threads.ranked))
    return [_rank_candidates(lookups, candidates, threads) for lookups in searches]


def _shortlist(lookups: Lookups) -> list[str]:
    found = fuse(lookups.query, lookups.make(is_hybrid=True))
    return first_texts(found, max(SHORTLIST, 2 * lookups.limit))


def _rank_candidates(lookups: Lookups, candidates: list[str], threads: Threads) -> Ranking:
    query = lookups.query
    with_neighbours = list(dict.fromkeys([*candidates, *threads.previous, *threads.following]))
    evidence = read_evidence(with_neighbours, query, lookups.space)
    values = signals.all_signals(query, evidence, threads)
    scoring = relevance.weigh(values, relevance.profiles_of(query, evidence))
    if asks_about_the_present(query):
        scoring = scoring.plus("update", update_lifts(lookups, evidence, scoring.sums, len(candidates)))
    return Ranking(lookups, evidence, scoring, relevance.soft_clip(scoring.sums).clip(0, 1), len(candidates))


def _evidence_of_all(lookups: Lookups, also: Sequence[str]) -> Evidence | None:
    found = [memory_id for lookup in lookups.make(is_hybrid=False) for memory_id in lookup.found]
    ids = list(dict.fromkeys([*found, *also]))
    return read_evidence(ids, lookups.query, lookups.space) if ids else None


def _ranking(lookups: Lookups, evidence: Evidence, scoring: Scoring) -> Ranking:
    return Ranking(lookups, evidence, scoring, scoring.sums.clip(0, 1), len(evidence.ids))
