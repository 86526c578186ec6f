"""Search, as the doors call it."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Q

from apps.core.actor import Actor
from apps.core.database import snapshot
from apps.core.errors import Invalid
from apps.index.models import Space
from apps.index.spaces import active_space, as_configured
from apps.memories.filters import with_status
from apps.memories.stats.access import note_access
from apps.providers.embedding import Window, unit
from apps.search.hits import Hit, load_hits
from apps.search.inputs import Search, SearchMode, TextToEmbed, VectorSearch
from apps.search.lookups import Lookups
from apps.search.query import Query
from apps.search.query_embedding import QueryEmbedding, embed_query
from apps.search.ranking import Ranking, rank_by_keywords, rank_by_signals, rank_by_similarity
from apps.search.searchable import Searchable
from apps.teams.credentials import without_secrets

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
    space = None if request.mode == SearchMode.KEYWORD else active_space(actor.team_id)
    embedding = QueryEmbedding(space, request.query)
    searchable = Searchable(actor, request.filter)
    with snapshot():
        pools = searchable.pools(among, is_broad=False) if among else searchable.in_use
        if request.mode == SearchMode.SEMANTIC and not embedding.required():
            return Results([])
        query = _query_of(request, embedding, searchable)
        filled_space = space if space and space.dimensions else None
        ranking = _RANKERS[request.mode](Lookups(query, pools, filled_space, request.limit, exhaustive=exhaustive))
        mode = SearchMode.KEYWORD if embedding.warning else request.mode
        return Results(_hits(ranking, request, mode), embedding.warning)


def find_of_any_status(actor: Actor, request: Search) -> Results:
    """For people, who also look for what is out of use. An agent's search refuses a filter on the status."""
    if not (statuses := request.filter.statuses):
        return find(actor, request)
    rest = request.filter.model_copy(update={"statuses": None})
    return find(actor, request.model_copy(update={"filter": rest}), with_status(*statuses))


def _query_of(request: Search, embedding: QueryEmbedding, searchable: Searchable) -> Query:
    if request.mode == SearchMode.KEYWORD:
        return Query.of_keywords(searchable.collection, request.query)
    if request.mode == SearchMode.HYBRID:
        speller = searchable.speller(embedding.knows_word)
        return Query.of_text(searchable.collection, request.query, embedding.if_available, speller=speller)
    return Query.of_vector(embedding.required)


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
    return TextEmbedding(space.model, embed_query(space, without_secrets(actor.team_id, request.text)).vector.tolist())


def _hits(ranking: Ranking | None, request: Search | VectorSearch, mode: SearchMode) -> list[Hit]:
    if ranking is None:
        return []
    columns = ranking.best_first(request.min_relevance, with_copies=request.with_copies)
    return load_hits(ranking, columns[: request.limit], mode)
