"""Step one of a context: searching for the task and its recent turns. Nothing here judges what is found."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils.functional import cached_property

from apps.context import conversation, pasted
from apps.context.history import History
from apps.context.inputs import ContextRequest
from apps.core import limits
from apps.core.actor import Actor
from apps.index.models import Space
from apps.index.vectors import pack_vector
from apps.memories.filters import IN_USE, active_matching
from apps.memories.inputs import MemoryFilter
from apps.memories.models import Memory
from apps.search.candidates import by_vector
from apps.search.evidence import Evidence, measure
from apps.search.lookups import Lookups
from apps.search.pools import Pool, Pools
from apps.search.query import MOST_TERMS_USED, Query
from apps.search.query_embedding import QueryEmbedding
from apps.search.ranking import Ranking, rank_together
from apps.search.searchable import Searchable
from apps.search.updates import LEAST_SECONDS_LATER

_FEWEST_HITS = 10
#: A larger budget asks search for more hits: one for every so many tokens.
_TOKENS_PER_HIT = 150
_NEIGHBOURS = 20
#: Their rarest terms are enough to name a subject, and each term takes time to look up.
_TERMS_OF_THE_TURNS = 16


@dataclass(frozen=True)
class Gathered:
    """The candidates from one pool, ranked once for each query. All the rankings have the same columns."""

    #: One ranking, two for a pasted log, and none for a task that has no subject.
    by_task: list[Ranking]
    by_turns: Ranking | None
    #: Set where the pool is an end user's.
    history: History | None

    @property
    def rankings(self) -> list[Ranking]:
        return [*self.by_task, self.by_turns] if self.by_turns else self.by_task


class Gatherer:
    """One request's queries, each embedded once, to be asked of several pools within a snapshot."""

    def __init__(self, reader: Actor, request: ContextRequest, space: Space | None) -> None:
        self.reader, self.request = reader, request
        self.filter = MemoryFilter(tags=request.tags)
        self.space = space if space and space.dimensions else None
        self._searchable = Searchable(reader, self.filter)
        self._task_texts = self._texts_of(request.task)
        self._turns_text = conversation.subject_of(request.recent)
        texts = filter(None, [*self._task_texts, self._turns_text])
        self._embeddings = {text: QueryEmbedding(space, text) for text in texts}

    @property
    def has_a_subject(self) -> bool:
        return bool(self._embeddings)

    @property
    def warning(self) -> str:
        return max((embedding.warning for embedding in self._embeddings.values()), default="")

    @cached_property
    def queries(self) -> dict[str, Query]:
        """By their texts, with the task's first."""
        team_id, private_ids = self.reader.team_id, self._searchable.private_ids
        queries = {}
        for text, embedding in self._embeddings.items():
            most_terms = MOST_TERMS_USED if text in self._task_texts else _TERMS_OF_THE_TURNS
            queries[text] = Query.of_text(team_id, text, embedding.if_available, private_ids, most_terms)
        return queries

    @property
    def query_for_excerpts(self) -> Query:
        return next(iter(self.queries.values()), None) or Query.of_vector(lambda: None)

    def memories(self, among: Q) -> QuerySet[Memory]:
        """Those in use that the request may be told."""
        return Memory.objects.filter(active_matching(self.reader, self.filter), IN_USE, among)

    def pool_in_use(self, pins: list[Memory]) -> Pool:
        """All that the request may be told. Pins are named, since an untagged one passes the request's tags."""
        asked_for = self._searchable.condition
        if pins and self.filter.tags:
            asked_for |= Q(pk__in=[pin.pk for pin in pins])
        return Pool.of(self.reader.scope, IN_USE & asked_for)

    def pools(self, among: Q, *, is_broad: bool = False) -> Pools:
        """`is_broad` says that `among` should keep most of a team's memories."""
        return self._searchable.pools(among, is_broad=is_broad)

    def gather(self, pools: Pools, history: History | None = None) -> Gathered | None:
        hits = min(max(self.request.token_budget // _TOKENS_PER_HIT, _FEWEST_HITS), limits.SEARCH_HITS)
        # The team's rules are looked up once, for the first query. An end user's are told with every task anyway.
        searches = [
            Lookups(query, pools, self.space, hits, with_rules=number == 0 and not history)
            for number, query in enumerate(self.queries.values())
        ]
        if not (rankings := rank_together(searches, also=history.candidates if history else ())):
            return None
        by_text = {ranking.query.text: ranking for ranking in rankings}
        return Gathered([by_text[text] for text in self._task_texts], by_text.get(self._turns_text), history)

    def neighbours_of(self, lookups: Lookups, hits: Evidence, column: int) -> Evidence | None:
        """The memories nearest to a note, other than the hits. Messages get theirs from their threads instead."""
        is_note = hits.has_vector[column] and not hits.is_conversation[column] and not hits.is_chunk[column]
        if not (self.space and is_note and lookups.query.is_understood):
            return None
        if not lookups.pool.has_any_after(hits.timestamps[column] + LEAST_SECONDS_LATER):
            return None
        found = by_vector(lookups.pool, self.space, pack_vector(hits.vectors[column]), _NEIGHBOURS)
        ids = [each.id for each in found if each.id not in hits.ids and each.digest not in hits.digests]
        return measure(ids, lookups.query, self.space) if ids else None

    def _texts_of(self, task: str) -> list[str]:
        if not pasted.is_pasted(task):
            return [task] if conversation.has_a_subject(task) else []
        lines = pasted.telling_lines(task, self.reader.team_id, self._searchable.private_ids)
        # The best line is also searched alone, since the others may be about something else.
        return list(dict.fromkeys(["\n".join(lines), lines[0]]))
