"""Finding a name that was typed with one letter wrong.

The index holds no text, so there is no dictionary to search. Every spelling that is one edit away is looked up.
"""

import string
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from apps.core.database import array_literal, fetch
from apps.core.text import fold_accents
from apps.index.frequencies import Collection
from apps.index.keywords import term_id
from apps.index.partitions import POSTING_KEYS
from apps.index.terms import Word, stem
from apps.search.pools import Pool

#: One letter more or less turns a shorter word into another one too often, as with Sara and Tara.
_SHORTEST_WORD = 5
_LONGEST_WORD = 20
_MOST_WORDS_TRIED = 3
_MOST_MEMORIES_READ = 50
_CYRILLIC_LETTERS = "".join(map(chr, range(0x430, 0x450)))


@dataclass(frozen=True)
class Speller:
    collection: Collection
    #: Every memory that the caller may read, whatever its filter. No other may suggest a spelling, or rule one out.
    readable: Pool
    #: Whether that leaves out none of the collection, so that a term's frequency says whether the caller has it.
    reads_all: bool
    #: Whether a word is a real one. "Iceland" is no misspelling, even in a team that knows only Ireland.
    is_known_word: Callable[[str], bool]

    def corrections(self, text: str, words: Iterable[Word], frequencies: Mapping[str, int]) -> dict[str, list[str]]:
        """For each misspelt term, the terms that it may stand for."""
        typed = {word.terms[0]: text[word.start : word.end] for word in words if len(word.terms) == 1}
        suspects = [term for term, word in typed.items() if self._is_suspect(word, frequencies.get(term))]
        missing = [term for term in suspects[:_MOST_WORDS_TRIED] if not (frequencies[term] and self._held([term]))]
        return {term: held for term in missing if (held := self._held(_terms_one_edit_from(typed[term])))}

    def _is_suspect(self, word: str, frequency: int | None) -> bool:
        if frequency is None or (frequency and self.reads_all):
            return False
        return word.isalpha() and _SHORTEST_WORD <= len(word) <= _LONGEST_WORD and not self.is_known_word(word)

    def _held(self, terms: Iterable[str]) -> list[str]:
        """Those of the terms that a readable memory holds."""
        by_id = {term_id(self.collection.team_id, term): term for term in terms}
        keys, ids = array_literal(self.collection.posting_keys(by_id)), array_literal(by_id)
        rows = fetch(
            f"""
            SELECT terms FROM (
                SELECT memory_id, terms FROM index_termlist WHERE {POSTING_KEYS} && %s::bigint[]
                UNION ALL
                SELECT memory_id, terms FROM index_termlist WHERE memory_id = ANY(%s::uuid[]) AND terms && %s::bigint[]
            ) holder WHERE {self.readable.holds("holder.memory_id")} LIMIT {_MOST_MEMORIES_READ}
            """,
            [keys, self.collection.private_ids, ids, *self.readable.params],
        )
        return sorted({by_id[id] for (held,) in rows for id in held if id in by_id})


def _terms_one_edit_from(word: str) -> set[str]:
    terms = map(stem, set(_edits(fold_accents(word))))
    return {term for term in terms if len(term) >= _SHORTEST_WORD}


def _edits(word: str) -> Iterator[str]:
    """Every word with one letter left out, added or changed, or with two letters swapped."""
    letters = string.ascii_lowercase if word.isascii() else {*word, *_CYRILLIC_LETTERS}
    for place in range(len(word) + 1):
        start, rest = word[:place], word[place:]
        yield start + rest[1:]
        yield start + rest[1:2] + rest[:1] + rest[2:]
        for letter in letters:
            yield start + letter + rest
            yield start + letter + rest[1:]
