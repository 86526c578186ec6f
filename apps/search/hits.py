from dataclasses import dataclass

from apps.core.database import fetch_models
from apps.index.terms import is_identifier
from apps.memories.models import Memory, as_peers
from apps.search.inputs import SearchMode
from apps.search.query import Query
from apps.search.ranking import CURATED_BOOST, Ranking
from apps.search.relevance import Contribution
from apps.search.signals import term_coverage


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
    memories = {str(memory.pk): memory for memory in as_peers(fetch_models(Memory, ids))}
    return [Hit(memories[pk], mode, query, ranking, column) for pk, column in zip(ids, columns, strict=True)]
