"""The passage of a long memory that answers a task."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise

import numpy as np

from apps.core.text import Span, fold_accents
from apps.core.token_counts import estimate_tokens
from apps.index.models import Space
from apps.index.token_signs import PlacedTokens
from apps.index.vectors import read_tokens
from apps.memories.models import Memory
from apps.providers.embedding import Floats
from apps.search.query import Query

_SENTENCE_END = re.compile(r"[.!?…؟।][\"')\]]*\s+|[\N{IDEOGRAPHIC FULL STOP}\uff01\uff1f]\s*|\n\s*")
#: Text that goes on without a full stop, such as a log line, is taken in pieces: at a space if there is one.
_PIECE = re.compile(r".{1,240}$|.{120,240}\s|.{1,120}", re.DOTALL)
#: An answer may be spread over two sentences, so each gets this share of what it matches with a neighbour.
_NEIGHBOUR_SHARE = 0.4
#: What explains a sentence more often follows it than comes before it.
_PULL_OF_THE_NEXT = 0.05


@dataclass(frozen=True)
class Excerpter:
    query: Query
    space: Space | None

    def choose(self, most_tokens: Mapping[Memory, int]) -> dict[Memory, Span]:
        content_starts = {memory.pk: len(memory.searchable_text) - len(memory.content) for memory in most_tokens}
        tokens = read_tokens(self.space, content_starts) if most_tokens and self.space and self.query.tokens else {}
        return {
            memory: best_passage(memory.content, self.query, tokens.get(memory.pk), most)
            for memory, most in most_tokens.items()
        }


def best_passage(text: str, query: Query, tokens: PlacedTokens | None, most_tokens: int) -> Span:
    """The sentence that matches best, with as many around it as fit."""
    bounds = _sentence_bounds(text)
    sentences = [text[start:end] for start, end in pairwise(bounds)]
    scores = _scores(sentences, bounds, query, tokens)
    is_blank = [sentence.isspace() for sentence in sentences]
    first = last = int((scores - is_blank).argmax())
    if (room := most_tokens - _cost(sentences[first])) < 0:
        return _part_of(sentences[first], bounds[first], query, most_tokens)
    while True:
        beside = {last + 1: _PULL_OF_THE_NEXT, first - 1: 0.0}
        fitting = [each for each in beside if 0 <= each < len(sentences) and _cost(sentences[each]) <= room]
        if not fitting:
            return Span(bounds[first], bounds[first] + len(text[bounds[first] : bounds[last + 1]].rstrip()))
        chosen = max(fitting, key=lambda each: scores[each] + beside[each])
        room -= _cost(sentences[chosen])
        first, last = min(first, chosen), max(last, chosen)


def _sentence_bounds(text: str) -> list[int]:
    ends = sorted({0, len(text), *(match.end() for match in _SENTENCE_END.finditer(text))})
    return [0, *(piece.end() for start, end in pairwise(ends) for piece in _PIECE.finditer(text, start, end))]


def _scores(sentences: Sequence[str], bounds: Sequence[int], query: Query, tokens: PlacedTokens | None) -> Floats:
    """From 0 to about 1: how well each sentence holds the query's terms, and matches its tokens."""
    folded = [fold_accents(sentence) for sentence in sentences]
    held = [[bool(pattern.search(sentence)) for sentence in folded] for pattern in map(_pattern_of, query.terms.words)]
    matches, weights = np.array(held, np.float32).reshape(-1, len(sentences)), query.terms.weights
    # A word that runs through the whole text says little about where the answer is.
    weights = weights * (1 - matches.mean(axis=1))
    if query.tokens and tokens:
        matches = np.vstack([matches, tokens.best_matches(query.tokens.signs, bounds, len(query.tokens.pooled))])
        weights = np.concatenate([weights / 2, query.tokens.weights])
    weights = weights / (weights.sum() or 1)
    with_next = np.pad(weights @ np.maximum(matches[:, :-1], matches[:, 1:]), 1)
    with_neighbour = np.maximum(with_next[:-1], with_next[1:])
    return np.asarray((1 - _NEIGHBOUR_SHARE) * (weights @ matches) + _NEIGHBOUR_SHARE * with_neighbour)


def _pattern_of(term: str) -> re.Pattern[str]:
    """A term is the start of its word, except that the stem of "policy" is "polici"."""
    return re.compile(f"(?<![a-z]){re.escape(term.removesuffix('i') or term)}")


def _part_of(sentence: str, offset: int, query: Query, most_tokens: int) -> Span:
    """The part of a sentence around the query's rarest term in it, for a budget too small for the whole sentence."""
    # Folding keeps the length, so that positions in the folded text hold for the original.
    folded = "".join(fold_accents(character)[:1] or character for character in sentence)
    found = (_pattern_of(term).search(folded) for term in query.terms.words)
    centre = next((match.start() for match in found if match), 0)
    start, end = 0, len(sentence)
    while _cost(sentence[start:end]) > most_tokens:
        if centre - start > end - centre:
            start += 1
        else:
            end -= 1
    return Span(offset + start, offset + end)


def _cost(sentence: str) -> int:
    return estimate_tokens(escape(sentence, quote=False))
