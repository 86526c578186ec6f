"""A query, made ready for every later stage: its terms, their weights and its vectors."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from django.utils import timezone
from django.utils.functional import cached_property

from apps.core.database import Packed
from apps.index import token_signs
from apps.index.frequencies import Collection
from apps.index.numbers_and_negation import terms_in
from apps.index.terms import Word, is_identifier
from apps.index.vectors import pack_vector
from apps.providers.embedding import Floats, Tokens, Window, unit
from apps.search.dates import Period, periods_named, without_dates, without_relative_dates
from apps.search.spelling import Speller
from apps.search.terms import MOST_TERMS_USED, Terms, read_terms

_ANY_EVENT = {"happen", "done", "get", "go", "went", "work", "last"}


@dataclass(frozen=True)
class QueryTokens:
    """The query's words as the model reads them."""

    signs: token_signs.Signs
    weights: Floats
    #: Weights, by term, for the words that must match exactly instead.
    exact_weights: Floats
    #: The tokens' vectors averaged by how rare their words are.
    pooled: Floats


@dataclass(frozen=True)
class Query:
    text: str
    words: list[Word]
    terms: Terms
    #: Waits for the query's embedding, which is made while the keywords are looked up.
    embedded: Callable[[], Window | None]
    periods: Sequence[Period] = ()

    @classmethod
    def of_text(
        cls,
        collection: Collection,
        text: str,
        embedded: Callable[[], Window | None],
        most_terms: int = MOST_TERMS_USED,
        speller: Speller | None = None,
    ) -> "Query":
        periods = periods_named(text, timezone.localtime())
        words, terms = read_terms(collection, without_relative_dates(text) if periods else text, most_terms, speller)
        return cls(text, words, terms, embedded, periods)

    @classmethod
    def of_keywords(cls, collection: Collection, text: str) -> "Query":
        return cls(text, *read_terms(collection, text), lambda: None)

    @classmethod
    def of_vector(cls, embedded: Callable[[], Window | None]) -> "Query":
        return cls("", [], Terms(Collection(team_id=0)), embedded)

    @cached_property
    def names_only_a_time(self) -> bool:
        """Whether the query asks only about a time, as "what did we do today" and "what happened in 2025" do."""
        if not self.periods:
            return False
        return terms_in(without_dates(self.text)) <= _ANY_EVENT

    @cached_property
    def is_understood(self) -> bool:
        """Whether the query has a vector from a model that reads its language. If not, only keywords count."""
        return bool((window := self.embedded()) and window.is_understood)

    @cached_property
    def tokens(self) -> QueryTokens | None:
        window = self.embedded() if self.text and self.is_understood else None
        return _weigh_tokens(window, window.tokens, self.words, self.terms) if window and window.tokens else None

    @cached_property
    def packed_vector(self) -> Packed | None:
        return pack_vector(window.vector) if (window := self.embedded()) else None

    @cached_property
    def lookup_vector(self) -> Packed | None:
        """The vector that candidates are found by."""
        return pack_vector(self.tokens.pooled) if self.tokens else self.packed_vector


def _weigh_tokens(embedded: Window, tokens: Tokens, words: list[Word], terms: Terms) -> QueryTokens:
    positions = token_signs.word_of_each_token(tokens, words)
    pieces = Counter(positions)
    unknown = {position for position, is_unknown in zip(positions, tokens.unknown, strict=True) if is_unknown}
    rows = {term: row for row, term in enumerate(terms.words)}

    word_weights: dict[int | None, float] = {}
    fuzzy_shares: dict[int | None, float] = {}
    term_weights, exact_weights = terms.weights.tolist(), [0.0] * len(rows)  # Lists: a few numbers are slow as arrays.
    for position, word in enumerate(words):
        if own_rows := [rows[term] for term in word.terms if term in rows]:
            exactness = _exactness(
                word, pieces[position], position in unknown or not terms.exact.isdisjoint(word.terms)
            )
            # A word in four pieces counts twice, not four times.
            word_weights[position] = max(term_weights[row] for row in own_rows) / math.sqrt(pieces[position] or 1)
            fuzzy_shares[position] = 1 - exactness
            for row in own_rows:
                exact_weights[row] += exactness * term_weights[row]

    weights = np.array([word_weights.get(position, 0) for position in positions], np.float32)
    fuzzy = weights * np.array([fuzzy_shares.get(position, 0) for position in positions], np.float32)
    pooled = unit(weights @ tokens.vectors) if weights.any() else embedded.vector
    signs = token_signs.pack(tokens.vectors[fuzzy > 0])
    return QueryTokens(signs, fuzzy[fuzzy > 0], np.array(exact_weights, np.float32), pooled)


def _exactness(word: Word, pieces: int, is_unknown_or_exact: bool) -> float:
    """How far a word must match to the letter, from 0 to 1.

    To the model, all words of a script that it only spells out look alike, and so do similar codes.
    """
    if is_unknown_or_exact or pieces == 0 or pieces > max(2, 0.7 * (word.end - word.start)):
        return 1.0
    return 0.5 if any(map(is_identifier, word.terms)) else 0.0
