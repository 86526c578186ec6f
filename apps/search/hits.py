from collections.abc import Sequence
from dataclasses import dataclass

from apps.core.database import fetch_models
from apps.core.prefetching import prefetch_together
from apps.memories.models import Memory
from apps.search.inputs import SearchMode
from apps.search.ranking import CURATED_BOOST, Ranking
from apps.search.relevance import Contribution
from apps.search.signals import term_coverage


@dataclass(frozen=True)
class Hit:
    memory: Memory
    #: The mode that answered: KEYWORD where a hybrid search could not embed its query.
    mode: SearchMode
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
    def closeness(self) -> float:
        """The hit's similarity on one scale for every model: 0 for unrelated texts, and 1 for the same."""
        return float(self._ranking.lookups.closeness_of(self._ranking.evidence.similarity)[self._column])

    @property
    def explanation(self) -> list[Contribution]:
        return self._ranking.scoring.explain(self._column)

    @property
    def term_coverage(self) -> float:
        return float(term_coverage(self._ranking.query, self._ranking.evidence)[self._column])


def load_memories(ids: Sequence[str]) -> list[Memory]:
    """Load memories in the order of their ids in `ids`."""
    memories = {str(memory.pk): memory for memory in prefetch_together(fetch_models(Memory, ids) if ids else [])}
    return [memories[pk] for pk in ids]


def load_hits(ranking: Ranking, columns: list[int], mode: SearchMode) -> list[Hit]:
    memories = load_memories(ranking.ids_of(columns))
    return [Hit(memory, mode, ranking, column) for memory, column in zip(memories, columns, strict=True)]
