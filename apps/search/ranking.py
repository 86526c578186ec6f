"""The stages of a search: candidates, fusion, threads, signals, and the tier boost."""

import functools
import operator
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from apps.index.models import Space
from apps.memories.filters import CURATED
from apps.search import relevance, signals
from apps.search.candidates import by_keywords, by_vector
from apps.search.evidence import Evidence, measure
from apps.search.fusion import Lookup, fuse
from apps.search.pools import Pool
from apps.search.query import Query
from apps.search.relevance import Scoring
from apps.search.threads import read_threads

CURATED_BOOST = 0.10

CANDIDATES = 40
SHORTLIST = 30
THREADS_READ = 12

# What these add in fusion, which counts in cosines.
_DATE_BONUS, _CURATED_BONUS = 0.25, 0.2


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
        return sorted(passing, key=lambda column: (scores[column], self.evidence.ids[column]), reverse=True)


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
        return _ranking(evidence, Scoring.by_one("keywords", signals.keyword_score(self.query, evidence)))

    def hybrid(self) -> Ranking | None:
        if not (shortlist := self._candidates(by_date=True)[: max(SHORTLIST, 2 * self.limit)]):
            return None
        threads = read_threads(self.pool, shortlist, max(THREADS_READ, self.limit))
        ranked = list(dict.fromkeys(shortlist + threads.ranked))
        evidence = measure(
            list(dict.fromkeys([*ranked, *threads.previous, *threads.following])), self.query, self.space
        )
        values = signals.all_signals(self.query, evidence, threads)
        scoring = relevance.weigh(values, relevance.profiles_of(self.query, evidence))
        return Ranking(evidence, scoring, relevance.squeeze(scoring.sums).clip(0, 1), len(ranked))

    def _candidates(self, *, by_date: bool) -> list[str]:
        if self.pool.is_empty:
            return []
        lookups = [lookup for lookup in self._lookups(by_date) if not lookup.pool.is_empty]
        # A filter that leaves few memories is owed all of them, however common its words are elsewhere.
        whole_lists = self.exhaustive or self.pool.ids is not None
        for each in lookups:
            each.by_keywords = by_keywords(each.pool, self.query.terms, each.wanted, exhaustive=whole_lists)
        if self.space and (vector := self.query.lookup_literal):
            for each in lookups:
                each.by_vector = by_vector(each.pool, self.space, vector, each.wanted, exhaustive=self.exhaustive)
        return fuse(lookups)

    def _lookups(self, by_date: bool) -> Iterator[Lookup]:
        """The whole pool, then the parts of it whose bonus could lift a memory that the whole passes over."""
        yield Lookup(self.pool, max(CANDIDATES, 2 * self.limit))
        curated = self.pool.within(_curated_pool()).listed_if_narrow()
        yield Lookup(curated, max(CANDIDATES // 2, 2 * self.limit), _CURATED_BONUS)
        if by_date and self.query.periods:
            named = functools.reduce(operator.or_, (Q(occurred_at__range=period) for period in self.query.periods))
            dated = self.pool.within(Pool.of(named)).listed_if_narrow()
            yield Lookup(dated, max(CANDIDATES // 2, self.limit), _DATE_BONUS)


def _ranking(evidence: Evidence, scoring: Scoring) -> Ranking:
    return Ranking(evidence, scoring, scoring.sums.clip(0, 1), len(evidence.ids))


@functools.cache
def _curated_pool() -> Pool:
    return Pool.of(CURATED)
