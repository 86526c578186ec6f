"""Turning signals into a relevance from 0 to 1.

`make fit` writes weights.json. In each set, the weights of the signals that measure
likeness add up to the same total, so a message and a note that say the same are equally relevant.
"""

import functools
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from apps.search.evidence import Evidence
from apps.search.query import Query

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
#: What a memory can be compared with the query by.
BASES = ("keywords", "vectors", "tokens")
#: Any other text, a message among people, and a turn of a chat between a user and an assistant.
GENRES = ("text", "conversation", "assistant")
PROFILES = [f"{basis}/{genre}" for basis in BASES for genre in GENRES]
#: A sum above this is squeezed, so that dates and authors can add to a perfect match and stay under 1.
_KNEE = 0.7

_WEIGHTS: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_text())


@dataclass(frozen=True)
class Contribution:
    signal: str
    value: float
    weight: float


@dataclass(frozen=True)
class Scoring:
    """The signals and their weights, with a row for each signal and a column for each candidate."""

    names: list[str]
    values: NDArray[np.float64]
    weights: NDArray[np.float64]

    @classmethod
    def by_one(cls, name: str, values: NDArray[np.floating]) -> "Scoring":
        return cls([name], np.array([values], np.float64), np.ones((1, len(values))))

    def plus(self, name: str, amounts: NDArray[np.float64]) -> "Scoring":
        return Scoring([*self.names, name], np.vstack([self.values, amounts > 0]), np.vstack([self.weights, amounts]))

    @property
    def sums(self) -> NDArray[np.float64]:
        return np.einsum("ij,ij->j", self.values, self.weights)  # type: ignore[no-any-return]

    def explain(self, column: int) -> list[Contribution]:
        rows = zip(self.names, self.values[:, column].tolist(), self.weights[:, column].tolist(), strict=True)
        parts = [Contribution(name, value, weight) for name, value, weight in rows if value and weight]
        return sorted(parts, key=lambda part: -abs(part.value * part.weight))


def profiles_of(query: Query, evidence: Evidence) -> NDArray[np.intp]:
    """Each candidate's place in PROFILES."""
    basis = (evidence.has_vector & query.is_understood) * (2 if query.tokens else 1)
    return len(GENRES) * basis + genres_of(evidence)


def genres_of(evidence: Evidence) -> NDArray[np.intp]:
    """Each candidate's place in GENRES."""
    return np.where(evidence.by_user | evidence.by_assistant, GENRES.index("assistant"), evidence.is_conversation)


def weigh(signals: dict[str, NDArray[np.generic]], profiles: NDArray[np.intp]) -> Scoring:
    return Scoring(list(signals), np.array(list(signals.values()), np.float64), _table(*signals)[:, profiles])


@functools.cache
def _table(*signals: str) -> NDArray[np.float64]:
    return np.array([[_WEIGHTS[profile].get(name, 0.0) for profile in PROFILES] for name in signals])


def soft_clip(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    room = 1 - _KNEE
    return np.where(sums > _KNEE, _KNEE + room * np.tanh((sums - _KNEE) / room), sums)
