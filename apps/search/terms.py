"""A query's terms, weighed by how rare they are among the memories searched."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from apps.index.codes import query_codes
from apps.index.frequencies import Collection, Frequencies
from apps.index.keywords import term_id
from apps.index.terms import Word, query_words
from apps.providers.embedding import Floats
from apps.search.spelling import Speller

#: BM25's customary constants: how fast repeats of a term stop counting, and how much a text's length does.
K1 = 1.2
B = 0.75
MOST_TERMS_READ = 256
MOST_TERMS_USED = 32
#: Imagined memories that hold none of the terms. They keep weights steady in a nearly empty team.
PRIOR_CORPUS_SIZE = 50
#: 3.1.4 has every part of 3.4.1, and the words around it may match better too. So where some memory holds a whole
#: code, the code counts for more than its rarity says, and its parts for less.
_WEIGHT_OF_A_CODE = 2
_WEIGHT_OF_ITS_PARTS = 0.25


@dataclass(frozen=True)
class Terms:
    collection: Collection
    #: How many memories the collection has, of any status.
    corpus_size: int = 0
    average_length: float = 1.0
    #: The terms themselves. The next three have an entry for each.
    words: list[str] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)
    frequencies: list[int] = field(default_factory=list)
    weights: Floats = field(default_factory=lambda: np.empty(0, np.float32))
    #: Codes and corrected spellings that some memory holds. One that only resembles them is no match.
    exact: frozenset[str] = frozenset()

    def bm25(self, counts: NDArray[np.int64], lengths: NDArray[np.int64]) -> Floats:
        """Scores from `counts`, which has a row for each term and a column for each memory."""
        saturation = K1 * (1 - B + B * lengths / self.average_length)
        return (self.weights @ (counts * (K1 + 1) / (counts + saturation))).astype(np.float32)


def term_weight(frequency: int, corpus_size: int) -> float:
    """BM25's inverse document frequency, for a term that `frequency` memories hold."""
    return math.log(1 + (corpus_size + PRIOR_CORPUS_SIZE - frequency + 0.5) / (frequency + 0.5))


def read_terms(
    collection: Collection, text: str, most_terms: int = MOST_TERMS_USED, speller: Speller | None = None
) -> tuple[list[Word], Terms]:
    """A query's words, each with the terms that it looks for, and the weights of those terms."""
    words, codes = query_words(text), query_codes(text)
    corpus, frequencies = _count(collection, _terms_of([*words, *codes])[:MOST_TERMS_READ])

    corrections = speller.corrections(text, words, frequencies) if speller else {}
    corrected = [term for terms in corrections.values() for term in terms]
    if corrected:
        words = [word._replace(terms=tuple(corrections.get(word.terms[0], word.terms))) for word in words]
        frequencies |= _count(collection, corrected)[1]

    held = [code._replace(terms=tuple(filter(frequencies.get, code.terms))) for code in codes]
    words, covered = _with_codes(words, held)
    factors = dict.fromkeys(covered, _WEIGHT_OF_ITS_PARTS) | dict.fromkeys(_terms_of(held), _WEIGHT_OF_A_CODE)

    used = _rarest(_terms_of(words), frequencies)[:most_terms]
    size = max([corpus.corpus_size, *frequencies.values()])
    weights = [term_weight(frequencies[term], size) * factors.get(term, 1) for term in used]
    return words, Terms(
        collection=collection,
        corpus_size=corpus.corpus_size,
        average_length=corpus.average_length or 1.0,
        words=used,
        ids=[term_id(collection.team_id, term) for term in used],
        frequencies=[frequencies[term] for term in used],
        weights=np.array(weights, np.float32),
        exact=frozenset([*_terms_of(held), *corrected]),
    )


def _terms_of(words: Iterable[Word]) -> list[str]:
    return list(dict.fromkeys(term for word in words for term in word.terms))


def _count(collection: Collection, terms: list[str]) -> tuple[Frequencies, dict[str, int]]:
    counted = collection.count([term_id(collection.team_id, term) for term in terms])
    return counted, dict(zip(terms, counted.of_terms, strict=True))


def _rarest(terms: list[str], frequencies: Mapping[str, int]) -> list[str]:
    """Of a long query, the rarest terms that the team has at all say the most."""
    return sorted((term for term in terms if term in frequencies), key=lambda term: frequencies[term] or math.inf)


def _with_codes(words: list[Word], codes: list[Word]) -> tuple[list[Word], set[str]]:
    """The words, with each code's terms given to the one that it begins in, and the terms of all that codes cover."""
    words, covered = list(words), set[str]()
    for code in codes:
        first = bisect_right(words, code.start, key=lambda word: word.end)
        end = bisect_left(words, code.end, key=lambda word: word.start)
        if code.terms and first < end:
            covered.update(_terms_of(words[first:end]))
            words[first] = words[first]._replace(terms=tuple(_terms_of([words[first], code])))
    return words, covered
