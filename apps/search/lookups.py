"""Which lookups a search makes: of its whole pool, of the parts that ranking favours, and again where it is crowded."""

import functools
import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from apps.index import hnsw
from apps.index.models import Space
from apps.memories.filters import CURATED
from apps.search.candidates import Effort, latest
from apps.search.dates import Period
from apps.search.fusion import Lookup
from apps.search.keyword_lookup import by_keywords, takes_shortcuts
from apps.search.pools import Pool, Pools
from apps.search.query import Query
from apps.search.signals import LONG
from apps.search.vector_lookup import by_vector

CANDIDATES = 40
#: Long texts hold most words, so a lookup that they fill goes this many times as far for the short ones.
_FURTHER_PAST_LONG_TEXTS = 3
_MOST_LOOKS_PAST_COPIES = 4
#: What a candidate gains in fusion, in cosines, for being found among dated memories, curated ones or rules.
#: It is about what ranking will add for that, so that the shortlist holds whatever ranking would lift.
_BONUS = 0.2
_BONUS_NEAR_THE_DATE = 0.1


@dataclass(frozen=True)
class Lookups:
    query: Query
    pools: Pools
    space: Space | None
    limit: int
    #: Also looks among the standing rules alone, which a task seldom resembles enough to find among the rest.
    with_rules: bool = False
    #: Takes no shortcut in finding candidates. The benchmark checks the shortcuts against this.
    exhaustive: bool = False

    @property
    def pool(self) -> Pool:
        return self.pools.whole

    def make(self, *, is_hybrid: bool) -> list[Lookup]:
        """Run every lookup, the largest part's first. Keywords go before vectors: the query is still being embedded."""
        parts = sorted(self.pools.parts, key=self.size_of, reverse=True)
        lookups = [lookup for pool in parts for lookup in self._keyword_lookups_in(pool, is_hybrid)]
        is_known_to_be_small = 0 < self.query.terms.corpus_size < hnsw.WORTHWHILE_SIZE
        if self.space and not is_known_to_be_small:
            hnsw.widen_search(self.space)
        for lookup in lookups:
            self._by_vector(lookup)
        return [*lookups, *(further for lookup in lookups for further in self._past_copies(lookup))]

    def closeness_of(self, cosines: NDArray[Any]) -> NDArray[Any]:
        """Put cosines on one scale for every model: 0 for unrelated texts, and 1 for the same."""
        chance = self.space.embedder.chance_similarity if self.space and self.query.embedded() else 0
        return np.asarray((cosines - chance) / np.float32(1 - chance))

    def size_of(self, pool: Pool) -> int:
        return self.query.terms.corpus_size if pool.ids is None else pool.size

    def _keyword_lookups_in(self, pool: Pool, is_hybrid: bool) -> list[Lookup]:
        whole = self._by_keywords(Lookup(pool, max(CANDIDATES, 2 * self.limit)))
        # Most end users have so few memories that one lookup takes them all.
        is_covered = pool.is_private and pool.size <= whole.wanted
        if is_covered and not self.query.periods:
            return [whole]
        if len(whole.by_keywords) < self.limit and takes_shortcuts(pool, self.query.terms):
            whole.by_keywords = by_keywords(pool, self.query.terms, whole.wanted, Effort.EXHAUSTIVE)
        if is_hybrid and sum(each.length > LONG for each in whole.by_keywords) > whole.wanted / 3:
            whole = self._by_keywords(Lookup(pool, _FURTHER_PAST_LONG_TEXTS * whole.wanted))
        return [whole, *self._favoured_parts(pool)]

    def _favoured_parts(self, whole: Pool) -> Iterator[Lookup]:
        """The parts of the pool whose bonus could lift a memory that the whole passes over."""
        curated = whole.filter(CURATED).listed_if_narrow()
        yield self._by_keywords(Lookup(curated, max(CANDIDATES // 2, 2 * self.limit), _BONUS))
        if self.with_rules:
            yield self._by_keywords(Lookup(whole.rules(self.query.terms.collection.team_id), CANDIDATES // 4, _BONUS))
        if self.query.periods:
            yield from self._dated_parts(whole)

    def _dated_parts(self, whole: Pool) -> Iterator[Lookup]:
        """The memories from the time that the query names, and those from the days around it."""
        exact = self._within(self.query.periods, whole, _BONUS, Effort.USUAL)
        yield exact
        if exact.pool.ids is not None:  # To a time with many memories, a few more days add little.
            blurred = [period.blurred for period in self.query.periods]
            yield self._within(blurred, whole, _BONUS_NEAR_THE_DATE, Effort.BRIEF)

    def _within(self, periods: Sequence[Period], whole: Pool, bonus: float, effort: Effort) -> Lookup:
        occurred = functools.reduce(operator.or_, (Q(occurred_at__range=period) for period in periods))
        lookup = Lookup(whole.filter(occurred).listed_if_narrow(), max(CANDIDATES // 2, self.limit), bonus, effort)
        if self.query.names_only_a_time:
            lookup.by_keywords = latest(lookup.pool, lookup.wanted)
            return lookup
        return self._by_keywords(lookup)

    def _past_copies(self, lookup: Lookup) -> Iterator[Lookup]:
        """Copies of a text take one place among the hits, so a lookup that they fill is made again without them."""
        pool, seen = lookup.pool, set[int]()
        for _ in range(_MOST_LOOKS_PAST_COPIES):
            copies = Counter(each.digest for each in lookup.found.values())
            seen.update(copies)
            if copies.total() - len(copies) < lookup.wanted / 3 or len(seen) >= 2 * self.limit:
                return
            lookup = Lookup(pool.without_texts(seen), 2 * lookup.wanted, lookup.bonus, lookup.effort)
            yield self._by_vector(self._by_keywords(lookup))

    def _by_keywords(self, lookup: Lookup) -> Lookup:
        # If a filter leaves few memories, all of them are scored, however common their words are elsewhere.
        whole_lists = self.exhaustive or self.pools.shared.ids is not None
        if not lookup.pool.is_empty:
            effort = Effort.EXHAUSTIVE if whole_lists else lookup.effort
            lookup.by_keywords = by_keywords(lookup.pool, self.query.terms, lookup.wanted, effort)
        return lookup

    def _by_vector(self, lookup: Lookup) -> Lookup:
        if self.space and not lookup.pool.is_empty and (vector := self.query.lookup_vector):
            effort = Effort.EXHAUSTIVE if self.exhaustive else lookup.effort
            lookup.by_vector = by_vector(lookup.pool, self.space, vector, lookup.wanted, effort)
        return lookup
