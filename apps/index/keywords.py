"""Writing the keyword index, inside the transaction that writes the memory."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from uuid import UUID

from more_itertools import constrained_batches

from apps.core.database import copy_rows, execute, hash64
from apps.index.partitions import KEYS_OF_A_TERM_LIST, keys_written
from apps.index.terms import stored_words
from apps.index.texts import Text
from apps.index.wording import Wording, wording_of

#: Postings take about thirty times the room of their text.
_CHARACTERS_AT_ONCE = 500_000


@lru_cache(maxsize=50_000)
def term_id(team_id: int, term: str) -> int:
    return hash64(team_id, term)


def add_keywords(team_id: int, texts: Mapping[UUID, Text]) -> None:
    for some in constrained_batches(
        texts.items(), _CHARACTERS_AT_ONCE, get_len=lambda item: len(item[1].words), strict=False
    ):
        _add_keywords(team_id, some)


def _add_keywords(team_id: int, texts: Iterable[tuple[UUID, Text]]) -> None:
    lists, postings = [], []
    for memory_id, (text, is_private, project_key) in texts:
        counts = Counter(term_id(team_id, term) for word in stored_words(text) for term in word.terms)
        length = counts.total()
        counted_in = None if is_private else team_id
        terms = list(counts), list(counts.values()), length
        lists.append((memory_id, counted_in, project_key, *terms, *wording_of(team_id, text)))
        for key in [] if is_private else keys_written(project_key):
            postings += [(term ^ key, length // count, count, memory_id) for term, count in counts.items()]
    columns = ["memory_id", "team_id", "project_key", "terms", "counts", "length", *Wording._fields]
    copy_rows("index_termlist", columns, lists)
    copy_rows("index_posting", ["term", "spacing", "count", "memory_id"], postings)


def remove_keywords(memory_ids: Collection[UUID]) -> None:
    # The lateral join finds each posting by its key, whatever the planner believes about the table's size.
    execute(
        f"""
        WITH list AS (DELETE FROM index_termlist WHERE memory_id = ANY(%s) RETURNING *)
        DELETE FROM index_posting WHERE ctid = ANY(ARRAY(
            SELECT posting.ctid
            FROM list, unnest({KEYS_OF_A_TERM_LIST}) key,
            unnest(list.terms, list.counts) AS entry(term, count), LATERAL (
                SELECT ctid FROM index_posting
                WHERE (term, spacing, count, memory_id)
                    = (entry.term # key, list.length / entry.count, entry.count, list.memory_id)
                OFFSET 0
            ) posting
        ))
        """,
        [list(memory_ids)],
    )
