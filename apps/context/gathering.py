"""Step one of a context: searching for the task and its recent turns. Nothing here judges what is found."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils.functional import cached_property
from more_itertools import first

from apps.context import conversation, pasted
from apps.context.history import History
from apps.context.inputs import ContextRequest
from apps.core import limits
from apps.core.actor import Actor
from apps.index.frequencies import Collection
from apps.index.models import Space
from apps.index.vectors import pack_vector
from apps.memories.filters import IN_USE, active_matching
from apps.memories.inputs import MemoryFilter
from apps.memories.models import Memory
from apps.search.evidence import Evidence, read_evidence
from apps.search.lookups import Lookups
from apps.search.pools import Pool, Pools
from apps.search.query import Query
from apps.search.query_embedding import QueryEmbedding
from apps.search.ranking import Ranking, rank_together
from apps.search.searchable import Searchable
from apps.search.terms import MOST_TERMS_USED
from apps.search.updates import LEAST_SECONDS_LATER
from apps.search.vector_lookup import by_vector

_FEWEST_HITS = 10
#: A larger budget asks search for more hits: one for every so many tokens.
_TOKENS_PER_HIT = 150
_NEIGHBOURS = 20
#: Their rarest terms are enough to name a subject, and each term takes time to look up.
_TERMS_OF_THE_TURNS = 16


@dataclass(frozen=True)
class Gathered:
    """The candidates from one pool, ranked for the task or one of its lines, and for the recent turns.

    Both rankings have the same columns, and at least one of them is set.
    """

    by_task: Ranking | None
    by_turns: Ranking | None
    #: Set where the pool is an end user's.
    history: History | None

    @property
    def rankings(self) -> list[Ranking]:
        return [ranking for ranking in (self.by_task, self.by_turns) if ranking]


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

    @property
    def collection(self) -> Collection:
        return self._searchable.collection

    @cached_property
    def queries(self) -> dict[str, Query]:
        """By their texts, with the task's first."""
        queries = {}
        for text, embedding in self._embeddings.items():
            most_terms = MOST_TERMS_USED if text in self._task_texts else _TERMS_OF_THE_TURNS
            speller = self._searchable.speller(embedding.knows_word)
            queries[text] = Query.of_text(self.collection, text, embedding.if_available, most_terms, speller)
        return queries

    @property
    def query_for_excerpts(self) -> Query:
        return next(iter(self.queries.values()), None) or Query.of_vector(lambda: None)

    def memories(self, among: Q) -> QuerySet[Memory]:
        """Those in use that the request may be told."""
        return Memory.objects.filter(active_matching(self.reader, self.filter), IN_USE, among)

    def pool_in_use(self, told_always: list[Memory]) -> Pool:
        """All that the request may be told. That includes `told_always`, even where those lack the request's tags."""
        asked_for = self._searchable.condition
        if told_always and self.filter.tags:
            asked_for |= Q(pk__in=[memory.pk for memory in told_always])
        return Pool.of(self.reader.scope, IN_USE & asked_for)

    def pool_told_always(self, among: Q) -> Pool:
        """Within the reader's scope, whatever tags the request asks for."""
        return Pool.of(self.reader.scope, IN_USE & self._searchable.unhidden & among)

    def pools(self, among: Q, *, is_broad: bool = False) -> Pools:
        """`is_broad` says that `among` should keep most of a team's memories."""
        return self._searchable.pools(among, is_broad=is_broad)

    def gather(self, pools: Pools, history: History | None = None) -> list[Gathered]:
        """The candidates for the whole task first, and then for each line that is searched by itself."""
        hits = min(max(self.request.token_budget // _TOKENS_PER_HIT, _FEWEST_HITS), limits.SEARCH_HITS)
        # The team's rules are looked up once, for the first query. An end user's preferences are told with every task
        # anyway.
        searches = [
            Lookups(query, pools, self.space, hits, with_rules=number == 0 and not history)
            for number, query in enumerate(self.queries.values())
        ]
        rankings = rank_together(searches, also=history.candidates if history else ())
        by_text = {ranking.query.text: ranking for ranking in rankings}
        if not by_text:
            return []
        of_task = [by_text[text] for text in self._task_texts]
        whole, lines = first(of_task, default=None), of_task[1:]
        by_turns = by_text.get(self._turns_text)
        return [Gathered(whole, by_turns, history), *(Gathered(line, None, history) for line in lines)]

    def neighbours_of(self, lookups: Lookups, hits: Evidence, column: int) -> Evidence | None:
        """The memories nearest to a hit, other than the hits.

        A team's messages are skipped, since their threads are read.
        """
        is_statement = not hits.is_chunk[column] and (lookups.pool.is_private or not hits.is_conversation[column])
        if not (self.space and is_statement and hits.has_vector[column] and lookups.query.is_understood):
            return None
        if not lookups.pool.has_any_after(hits.timestamps[column] + LEAST_SECONDS_LATER):
            return None
        found = by_vector(lookups.pool, self.space, pack_vector(hits.vectors[column]), _NEIGHBOURS)
        ids = [each.id for each in found if each.id not in hits.ids and each.digest not in hits.digests]
        return read_evidence(ids, lookups.query, self.space) if ids else None

    def _texts_of(self, task: str) -> list[str]:
        if not conversation.has_a_subject(task):
            return []
        if pasted.has_several_lines(task):
            return pasted.texts_to_search(task, self.collection)
        return [task]
