"""The stages of a search: candidates, fusion, threads, signals, and the tier boost."""

import functools
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from apps.index.models import Space
from apps.memories.filters import CURATED
from apps.search import candidates, relevance, signals
from apps.search.evidence import Evidence, measure
from apps.search.pools import Pool
from apps.search.query import Query
from apps.search.relevance import Scoring
from apps.search.threads import read_threads

CURATED_BOOST = 0.10

CANDIDATES = 60
SHORTLIST = 40
SHORTLISTED_MESSAGES = 20

# Fusion only picks the shortlist, so round weights do. The pooled cosine has a weight of 1.
_FUSED_KEYWORDS, _FUSED_DATE, _FUSED_AUTHOR, _FUSED_CURATED = 0.35, 0.25, 0.1, 0.2
_COSINE_OF_FULL_COVERAGE = 0.6  # Stands in while a memory has no vector.


@dataclass(frozen=True)
class Ranking:
    """The first `count` columns of the evidence are candidates; the rest were read as their neighbours."""

    evidence: Evidence
    scoring: Scoring
    relevance: NDArray[np.float64]
    count: int

    def best_first(self, min_relevance: float) -> list[int]:
        scores = (self.relevance + CURATED_BOOST * self.evidence.is_curated).tolist()
        passing = np.flatnonzero(self.relevance[: self.count] >= min_relevance).tolist()
        return sorted(passing, key=lambda column: (scores[column], self.evidence.ids[column].int), reverse=True)


@dataclass(frozen=True)
class Ranker:
    query: Query
    pool: Pool
    space: Space | None
    limit: int
    #: Takes no shortcut in finding candidates. The benchmark checks the shortcuts against this.
    exhaustive: bool = False

    def semantic(self) -> Ranking | None:
        if not (ids := self._candidates(by_date=False)):
            return None
        evidence = measure(ids, self.query, self.space)
        return _ranking(evidence, Scoring.by_one("similarity", evidence.similarity))

    def keyword(self) -> Ranking | None:
        if not (ids := self._candidates(by_date=False)):
            return None
        evidence = measure(ids, self.query, None)
        scores = signals.keyword_score(self.query, evidence, signals.bm25_scale(self.query, evidence))
        return _ranking(evidence, Scoring.by_one("keywords", scores))

    def hybrid(self) -> Ranking | None:
        if not (ids := self._candidates(by_date=True)):
            return None
        glance = measure(ids, self.query, self.space)
        scale = signals.bm25_scale(self.query, glance)
        messages, others = self._shortlist(glance, scale)
        threads = read_threads(self.pool, messages)

        ranked = list(dict.fromkeys(others + messages + threads.ranked))
        with_neighbours = list(dict.fromkeys([*ranked, *threads.previous, *threads.following]))
        evidence = measure(with_neighbours, self.query, self.space, detailed=True)
        values = signals.all_signals(self.query, evidence, threads, scale)
        scoring = relevance.weigh(values, relevance.profiles_of(self.query, evidence))
        return Ranking(evidence, scoring, relevance.squeeze(scoring.sums).clip(0, 1), len(ranked))

    def _candidates(self, *, by_date: bool) -> list[UUID]:
        found: list[UUID] = []
        vector = self.query.lookup_vector
        for pool, wanted in self._pools(by_date):
            if self.space and vector is not None:
                found += candidates.by_vector(pool, self.space, vector, wanted, exhaustive=self.exhaustive)
            # A filter that leaves few memories is owed all of them, however common its words are elsewhere.
            whole_lists = self.exhaustive or self.pool.ids is not None
            found += candidates.by_keywords(pool, self.query.terms, wanted, exhaustive=whole_lists)
        return list(dict.fromkeys(found))

    def _pools(self, by_date: bool) -> Iterator[tuple[Pool, int]]:
        """The whole pool, then the parts of it whose bonus could lift a memory that the whole passes over."""
        if self.pool.is_empty:
            return
        yield self.pool, max(CANDIDATES, 2 * self.limit)
        yield self.pool.within(_curated_pool()).listed_if_narrow(), max(CANDIDATES // 3, 2 * self.limit)
        if by_date and self.query.periods:
            named = functools.reduce(operator.or_, (Q(occurred_at__range=period) for period in self.query.periods))
            yield self.pool.within(Pool.of(named)).listed_if_narrow(), max(CANDIDATES // 2, self.limit)

    def _shortlist(self, glance: Evidence, scale: float) -> tuple[list[UUID], list[UUID]]:
        """The best by a cheap fusion of scores: those in a thread, and the others."""
        stand_in = _COSINE_OF_FULL_COVERAGE * signals.term_coverage(self.query, glance)
        fused = (
            np.where(glance.has_vector, glance.pooled_similarity, stand_in)
            + _FUSED_KEYWORDS * signals.keyword_score(self.query, glance, scale)
            + _FUSED_DATE * signals.date_is_named(self.query, glance)
            + _FUSED_AUTHOR * signals.author_is_named(self.query, glance)
            + _FUSED_CURATED * glance.is_curated
        )
        best = np.argsort(-fused, kind="stable")[: max(SHORTLIST, 2 * self.limit)]
        messages = best[glance.has_thread[best]][: max(SHORTLISTED_MESSAGES, self.limit)]
        return [glance.ids[i] for i in messages], [glance.ids[i] for i in best[~glance.has_thread[best]]]


def _ranking(evidence: Evidence, scoring: Scoring) -> Ranking:
    return Ranking(evidence, scoring, scoring.sums.clip(0, 1), len(evidence.ids))


@functools.cache
def _curated_pool() -> Pool:
    return Pool.of(CURATED)
