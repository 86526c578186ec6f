"""Text as keyword terms, in any script."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex
import Stemmer

from apps.core.text import fold_accents

STOP_WORDS = frozenset(
    """
    a about after again all also am an and any are as at be because been before being between both but by can
    could d did do does doing during each few for from had has have having he her here hers herself him himself
    his how i if in into is it its itself just ll m me more most my myself no nor not of on once only or other our
    ours re s same she should so some such t than that the their theirs them themselves then there these they
    this those through to too until us ve very was we were what when where which while who whom whose why will
    with would you your yours yourself
    """.split()  # noqa: SIM905 - reads better as prose than as a list
)

_UNSPACED = r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]&&[\p{L}\p{M}]]"
_LETTERS = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]+"
_WORD = regex.compile(
    rf"(?P<unspaced>{_UNSPACED}+)|{_LETTERS}(?:(?:_+|::|[-./@]){_LETTERS})*(?:(?:\+\+|\#)(?!\w))?", regex.V1
)
_PART = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_CAMEL_HUMP = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")
_IDENTIFIER_SIGN = regex.compile(r"[\d_.:@+#]")
_CYRILLIC = regex.compile(r"\p{Cyrillic}")


class Word(NamedTuple):
    """A stretch of text and the terms it is found by."""

    start: int
    end: int
    terms: tuple[str, ...]


def stored_words(text: str) -> Iterator[Word]:
    """The words that a stored text is found by."""
    for match in _WORD.finditer(text):
        if match["unspaced"]:
            yield from _character_runs(match, 1)
            yield from _character_runs(match, 2)
        elif terms := _terms_of(match[0]):
            yield Word(*match.span(), terms)


def query_words(text: str) -> list[Word]:
    """The words that a query looks for."""
    words: list[Word] = []
    for match in _WORD.finditer(text):
        if match["unspaced"]:
            words += _character_runs(match, min(2, len(match[0])))
        elif terms := _terms_of(match[0]):
            words.append(Word(*match.span(), terms))
    # A query of nothing but stop words can only mean the acronyms: "it" for IT, "who" for WHO.
    return words or [Word(*match.span(), (stem(match[0]),)) for match in _PART.finditer(text)]


def is_identifier(term: str) -> bool:
    """Whether a term is a code such as ERR_CONN_4012 or v2.1, which means one thing wherever it stands."""
    return bool(_IDENTIFIER_SIGN.search(term)) and len(term) >= 4 and not term.isdigit()


def _character_runs(match: regex.Match[str], size: int) -> Iterator[Word]:
    """Scripts without spaces are matched by overlapping characters, which needs no dictionary."""
    for start in range(match.start(), match.end() - size + 1):
        yield Word(start, start + size, (fold_accents(match.string[start : start + size]),))


@lru_cache(maxsize=50_000)
def _terms_of(word: str) -> tuple[str, ...]:
    parts = _PART.findall(word)
    split_parts = map(_CAMEL_HUMP.split, parts)
    humps = [hump for split in split_parts if len(split) > 1 for hump in split]
    terms = [stem(part) for part in parts + humps if not _is_stop_word(part)]
    if parts != [word] and _IDENTIFIER_SIGN.search(word):
        terms.append(fold_accents(word))
    return tuple(terms)


def _is_stop_word(word: str) -> bool:
    is_acronym = len(word) > 1 and word.isupper()
    return word.lower() in STOP_WORDS and not is_acronym


def stem(word: str) -> str:
    # A stemmer is not thread-safe and costs little to make.
    if _CYRILLIC.match(word):
        return fold_accents(Stemmer.Stemmer("russian", 0).stemWord(word.lower()))
    return str(Stemmer.Stemmer("english", 0).stemWord(fold_accents(word)))
