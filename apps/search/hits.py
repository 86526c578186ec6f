from dataclasses import dataclass

from django.db import DEFAULT_DB_ALIAS

from apps.core.database import array_literal, fetch
from apps.index.terms import is_identifier
from apps.memories.models import Memory, as_peers
from apps.search.inputs import SearchMode
from apps.search.query import Query
from apps.search.ranking import CURATED_BOOST, Ranking
from apps.search.relevance import Contribution
from apps.search.signals import term_coverage

_FIELDS = Memory._meta.concrete_fields
# Django keeps psycopg from decoding JSON only in text replies, so these binary ones arrive decoded.
_LOAD = f"SELECT {', '.join(str(field.column) for field in _FIELDS)} FROM memories_memory WHERE id = ANY(%s::uuid[])"


@dataclass(frozen=True)
class Hit:
    memory: Memory
    #: The mode that answered: KEYWORD where a hybrid search could not embed its query.
    mode: SearchMode
    _query: Query
    _ranking: Ranking
    _column: int

    @property
    def relevance(self) -> float:
        return float(self._ranking.relevance[self._column])

    @property
    def boost(self) -> float:
        return CURATED_BOOST if self.memory.is_curated else 0.0

    @property
    def score(self) -> float:
        return self.relevance + self.boost

    @property
    def similarity(self) -> float | None:
        evidence = self._ranking.evidence
        return float(evidence.similarity[self._column]) if evidence.has_vector[self._column] else None

    @property
    def explanation(self) -> list[Contribution]:
        return self._ranking.scoring.explain(self._column)

    @property
    def term_coverage(self) -> float:
        return float(term_coverage(self._query, self._ranking.evidence)[self._column])

    @property
    def shares_an_identifier(self) -> bool:
        counts = self._ranking.evidence.term_counts[:, self._column]
        return any(count and is_identifier(term) for term, count in zip(self._query.terms.words, counts, strict=True))


def load_hits(query: Query, ranking: Ranking, columns: list[int], mode: SearchMode) -> list[Hit]:
    ids = [ranking.evidence.ids[column] for column in columns]
    memories = _load(ids)
    return [Hit(memories[pk], mode, query, ranking, column) for pk, column in zip(ids, columns, strict=True)]


def _load(ids: list[str]) -> dict[str, Memory]:
    names = [field.attname for field in _FIELDS]
    memories = as_peers([Memory.from_db(DEFAULT_DB_ALIAS, names, row) for row in fetch(_LOAD, [array_literal(ids)])])
    return {str(memory.pk): memory for memory in memories}
