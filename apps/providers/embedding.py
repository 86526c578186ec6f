"""What every embedder gives and how it fails."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class EmbeddingFailed(Exception):
    """The embedder gave no usable answer. The texts may or may not be the cause."""


class EmbedderUnavailable(EmbeddingFailed):
    """The embedder is down, busy or misconfigured, whatever the texts."""

    def __init__(self, message: str, wait: timedelta = timedelta()) -> None:
        super().__init__(message)
        #: How long the embedder's host asked us to wait before trying again.
        self.wait = wait


@dataclass(frozen=True, slots=True)
class Tokens:
    """A vector for each token, and the characters of the text that it covers."""

    vectors: Floats
    spans: Sequence[tuple[int, int]]
    #: Tokens that the model has no entry for.
    unknown: Sequence[bool]


@dataclass(frozen=True, slots=True)
class Window:
    """As much of a text as the model reads at once."""

    vector: Floats
    #: None for a hosted model, which gives no token vectors.
    tokens: Tokens | None = None
    #: False for a query in a language that the model does not know.
    is_understood: bool = True


class Embedder(Protocol):
    @property
    def chance_similarity(self) -> float:
        """The cosine of two texts that have nothing to do with each other."""

    def embed_texts(self, texts: Sequence[str]) -> list[list[Window]]:
        """All of each text, in overlapping windows."""

    def embed_query(self, query: str) -> Window:
        """The first window of a query, or a quick failure: someone is waiting."""

    def knows_word(self, word: str) -> bool:
        """Whether this is a real word or a well-known name, as opposed to a possible misspelling."""


def unit(vector: Floats) -> Floats:
    return vector / np.float32(np.linalg.norm(vector) or 1)


def cosine_at(closeness: float, embedder: Embedder) -> float:
    """The embedder's cosine for a closeness, where 0 is that of unrelated texts and 1 that of the same text."""
    return embedder.chance_similarity + closeness * (1 - embedder.chance_similarity)
