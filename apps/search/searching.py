"""Search, as the doors call it."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Q
from django.utils.functional import cached_property

from apps.core.actor import Actor
from apps.core.database import snapshot
from apps.core.errors import Invalid
from apps.index.models import Space
from apps.index.spaces import active_space, as_configured
from apps.memories.stats.access import note_access
from apps.providers.embedding import Window, unit
from apps.search.hits import Hit, load_hits
from apps.search.inputs import Search, SearchMode, TextToEmbed, VectorSearch
from apps.search.lookups import Lookups
from apps.search.pools import Pools
from apps.search.query import Query
from apps.search.query_embedding import QueryEmbedding, embed_query
from apps.search.ranking import Ranking, rank_by_keywords, rank_by_signals, rank_by_similarity
from apps.search.searchable import Searchable

_RANKERS = {
    SearchMode.HYBRID: rank_by_signals,
    SearchMode.SEMANTIC: rank_by_similarity,
    SearchMode.KEYWORD: rank_by_keywords,
}


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    #: Set where the search could not be done as asked.
    warning: str = ""


@dataclass(frozen=True)
class TextEmbedding:
    model: str
    vector: list[float]


def search_memories(actor: Actor, request: Search) -> Results:
    results = find(actor, request)
    note_access(hit.memory for hit in results.hits)
    return results


def find(actor: Actor, request: Search, among: Q | None = None, *, exhaustive: bool = False) -> Results:
    """A search that does not count as a use of its hits."""
    searcher = Searcher(actor, request)
    with snapshot():
        ranking = searcher.rank(among, exhaustive=exhaustive)
        mode = SearchMode.KEYWORD if searcher.warning else request.mode
        return Results(_hits(ranking, request, mode), searcher.warning)


class Searcher:
    """One query, embedded once, to be asked of one or more sets of memories within a snapshot."""

    def __init__(self, actor: Actor, request: Search) -> None:
        self.actor, self.request = actor, request
        space = None if request.mode == SearchMode.KEYWORD else active_space(actor.team_id)
        self._embedding = QueryEmbedding(space, request.query)
        self.space = space if space and space.dimensions else None
        self._searchable = Searchable(actor, request.filter)

    def rank(
        self, among: Q | None = None, *, is_broad: bool = False, with_rules: bool = False, exhaustive: bool = False
    ) -> Ranking | None:
        """Rank the memories in use, or else those `among`. `is_broad` says that `among` should keep most of a team."""
        pools = self._searchable.pools(among, is_broad=is_broad) if among else self._searchable.in_use
        return self._rank(pools, with_rules, exhaustive)

    def rank_apart(self, among: Q, *, is_broad: bool = False, with_rules: bool = False) -> list[Ranking | None]:
        """One ranking of the team's memories, and a second of the end user's if the search has one."""
        parts = self._searchable.pools(among, is_broad=is_broad).parts
        return [self._rank(Pools.of_one(part), with_rules, exhaustive=False) for part in parts]

    def _rank(self, pools: Pools, with_rules: bool, exhaustive: bool) -> Ranking | None:
        if self.request.mode == SearchMode.SEMANTIC and not self._embedding.required():
            return None
        lookups = Lookups(self.query, pools, self.space, self.request.limit, with_rules, exhaustive)
        return _RANKERS[self.request.mode](lookups)

    @property
    def warning(self) -> str:
        return self._embedding.failure and f"Answered from keywords alone. {self._embedding.failure}"

    @cached_property
    def query(self) -> Query:
        if self.request.mode == SearchMode.KEYWORD:
            return Query.of_keywords(self.actor.team_id, self.request.query, self._searchable.private_ids)
        if self.request.mode == SearchMode.HYBRID:
            return Query.of_text(
                self.actor.team_id, self.request.query, self._embedding.if_available, self._searchable.private_ids
            )
        return Query.of_vector(self._embedding.required)


def search_by_vector(actor: Actor, request: VectorSearch) -> Results:
    space = active_space(actor.team_id)
    if space is None or space.dimensions is None:
        return Results([])
    vector = np.array(request.vector)
    if len(vector) != space.dimensions:
        raise Invalid(f"Has {len(vector)} dimensions, but {space.model} has {space.dimensions}.", field="vector")
    if not vector.any():
        raise Invalid("Is all zeros, which points nowhere.", field="vector")

    query = Query.of_vector(lambda: Window(unit((vector / np.abs(vector).max()).astype(np.float32))))
    with snapshot():
        ranking = rank_by_similarity(Lookups(query, Searchable(actor, request.filter).in_use, space, request.limit))
        hits = _hits(ranking, request, SearchMode.SEMANTIC)
    note_access(hit.memory for hit in hits)
    return Results(hits)


def embed_text(actor: Actor, request: TextToEmbed) -> TextEmbedding:
    """The vector that the team's searches would use for a text."""
    space = active_space(actor.team_id) or Space(**as_configured())
    return TextEmbedding(space.model, embed_query(space, request.text).vector.tolist())


def _hits(ranking: Ranking | None, request: Search | VectorSearch, mode: SearchMode) -> list[Hit]:
    if ranking is None:
        return []
    columns = ranking.best_first(request.min_relevance, with_copies=request.with_copies)
    return load_hits(ranking, columns[: request.limit], mode)
