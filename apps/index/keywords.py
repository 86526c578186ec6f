"""Writing the keyword index, inside the transaction that writes the memory."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from more_itertools import constrained_batches

from apps.core.database import copy_rows, execute, hash64
from apps.index.codes import stored_codes
from apps.index.terms import stored_words
from apps.index.texts import Text
from apps.index.wording import Wording, wording_of

#: Term lists take many times the room of their text, so a large write is indexed in parts.
_CHARACTERS_AT_ONCE = 500_000
#: For a row of `index_termlist`, the terms of the words as they were written.
WRITTEN_TERMS = "terms[:cardinality(terms) - code_count]"


@lru_cache(maxsize=50_000)
def term_id(team_id: int, term: str) -> int:
    return hash64(team_id, term)


def add_keywords(team_id: int, texts: Mapping[UUID, Text]) -> None:
    for some in constrained_batches(
        texts.items(), _CHARACTERS_AT_ONCE, get_len=lambda item: len(item[1].words), strict=False
    ):
        _add_keywords(team_id, some)


def _add_keywords(team_id: int, texts: Iterable[tuple[UUID, Text]]) -> None:
    rows = []
    for memory_id, (text, is_private, project_key) in texts:
        counts, length, code_count = count_terms(text)
        terms = [term_id(team_id, term) for term in counts]
        place = memory_id, None if is_private else team_id, project_key
        rows.append((*place, terms, list(counts.values()), length, code_count, *wording_of(team_id, text)))
    columns = ["memory_id", "team_id", "project_key", "terms", "counts", "length", "code_count", *Wording._fields]
    copy_rows("index_termlist", columns, rows)


class CountedTerms(NamedTuple):
    #: How often each term stands in the text. The other forms of its codes come last.
    counts: Counter[str]
    #: In terms, without those other forms.
    length: int
    code_count: int


def count_terms(text: str) -> CountedTerms:
    written = Counter(term for word in stored_words(text) for term in word.terms)
    with_codes = written | Counter(term for code in stored_codes(text) for term in code.terms)
    return CountedTerms(with_codes, written.total(), len(with_codes) - len(written))


def remove_keywords(memory_ids: Collection[UUID]) -> None:
    execute("DELETE FROM index_termlist WHERE memory_id = ANY(%s)", [list(memory_ids)])


def drop_old_postings() -> None:
    """Remove the table that held the postings until 0.2.0. No process of this version reads it."""
    execute("DROP TABLE IF EXISTS index_posting")
