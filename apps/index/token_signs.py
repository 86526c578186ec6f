"""Token vectors kept as one sign bit a dimension: a 32nd of the size, and nearly as good to match with."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from apps.index.terms import Word
from apps.providers.embedding import Floats, Tokens

Signs = NDArray[np.uint64]
START = np.dtype("<u4")


def pack(vectors: Floats) -> Signs:
    """One row of 64-bit words for each vector."""
    bits = np.zeros((len(vectors), -(-vectors.shape[1] // 64) * 64), dtype=bool)
    bits[:, : vectors.shape[1]] = vectors > 0
    return np.packbits(bits, axis=1).view(np.uint64)


def word_of_each_token(tokens: Tokens, words: Sequence[Word]) -> list[int | None]:
    """Each token's position in `words`, which are in text order. None for stop words, punctuation and markers."""
    ends = [word.end for word in words]
    positions = [bisect_right(ends, start) for start, _ in tokens.spans]
    return [
        position if position < len(words) and words[position].start < end else None
        for position, (_, end) in zip(positions, tokens.spans, strict=True)
    ]


def tokens_to_store(tokens: Tokens, words: Sequence[Word]) -> tuple[bytes, bytes]:
    """The tokens' signs and starts, as bytes. Only tokens of words are kept: that halves the size and ranks as well."""
    positions = word_of_each_token(tokens, words)
    kept = [position is not None and not unknown for position, unknown in zip(positions, tokens.unknown, strict=True)]
    starts = np.array([start for start, _ in tokens.spans], START)
    return pack(tokens.vectors[kept]).tobytes(), starts[kept].tobytes()


@dataclass(frozen=True)
class PlacedTokens:
    """All of one memory's stored tokens, and where each begins in its content."""

    signs: bytes
    starts: NDArray[np.int64]

    def best_matches(self, query: Signs, bounds: Sequence[int], dimensions: int) -> Floats:
        """Like the function `best_matches`, with a column for each stretch of content between two bounds."""
        order = np.argsort(self.starts)  # Windows overlap.
        signs = np.frombuffer(self.signs, np.uint64).reshape(len(order), -1)[order]
        firsts = np.searchsorted(self.starts[order], bounds).tolist()
        return best_matches(query, [signs[first:end].tobytes() for first, end in pairwise(firsts)], dimensions)


def best_matches(query: Signs, stored: Sequence[bytes], dimensions: int) -> Floats:
    """For each query token (rows) and memory (columns), the likeness of the memory's closest token."""
    best = np.zeros((len(query), len(stored)), np.float32)
    sizes = np.array([len(signs) for signs in stored]) // (query.shape[1] * 8)
    if len(query) and sizes.any():
        # Word by word over contiguous arrays, which is several times faster than one 3-D operation.
        columns = np.frombuffer(b"".join(stored), np.uint64).reshape(-1, query.shape[1]).T.copy()
        differing = np.zeros((len(query), columns.shape[1]), np.uint16)
        for query_words, stored_words in zip(query.T, columns, strict=True):
            differing += np.bitwise_count(query_words[:, None] ^ stored_words)
        starts = (np.cumsum(sizes) - sizes)[sizes > 0]
        best[:, sizes > 0] = 1 - np.minimum.reduceat(differing, starts, axis=1) * (2 / dimensions)
    return best.clip(0)
