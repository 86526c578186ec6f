"""Finding a name that was typed with one letter wrong.

The index holds no text, so there is no dictionary to search. Every spelling that is one edit away is looked up.
"""

import re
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
_SHORTEST_NAME = 5
#: A word that is not written like a name may just be a rare one. "docket" is no misspelling of "Docker".
_SHORTEST_IN_LOWER_CASE = 7
_LONGEST_WORD = 20
_MOST_WORDS_TRIED = 3
_MOST_MEMORIES_READ = 20
_LETTERS = re.compile(r"[^\W\d_]+")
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
        missing = [
            term for term in suspects[:_MOST_WORDS_TRIED] if not (frequencies[term] and self._texts_with([term]))
        ]
        return {term: meant for term in missing if (meant := self._terms_one_edit_from(typed[term]))}

    def _is_suspect(self, word: str, frequency: int | None) -> bool:
        if frequency is None or (frequency and self.reads_all):
            return False
        shortest = _SHORTEST_IN_LOWER_CASE if word.islower() else _SHORTEST_NAME
        return word.isalpha() and shortest <= len(word) <= _LONGEST_WORD and not self.is_known_word(word)

    def _terms_one_edit_from(self, word: str) -> list[str]:
        """The index knows only stems, and a made-up spelling can share one with any word. So the texts decide."""
        spellings = set(_edits(fold_accents(word)))
        texts = self._texts_with(set(map(stem, spellings)))
        written = {each for text in texts for each in _LETTERS.findall(fold_accents(text))}
        return sorted(set(map(stem, spellings & written)))

    def _texts_with(self, terms: Iterable[str]) -> list[str]:
        """The texts of some readable memories that hold any of the terms."""
        ids = [term_id(self.collection.team_id, term) for term in terms]
        holders = [array_literal(self.collection.posting_keys(ids)), self.collection.private_ids, array_literal(ids)]
        rows = fetch(
            f"""
            SELECT heading || ' ' || content FROM (
                SELECT memory_id FROM index_termlist WHERE {POSTING_KEYS} && %s::bigint[]
                UNION ALL
                SELECT memory_id FROM index_termlist WHERE memory_id = ANY(%s::uuid[]) AND terms && %s::bigint[]
            ) holder, LATERAL (SELECT * FROM memories_memory WHERE id = holder.memory_id OFFSET 0) memories_memory
            WHERE {self.readable.where} LIMIT {_MOST_MEMORIES_READ}
            """,
            [*holders, *self.readable.params],
        )
        return [text for (text,) in rows]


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
