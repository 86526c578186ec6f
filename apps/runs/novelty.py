"""Whether an extracted statement adds anything to what the team knows, has rejected, or told the run."""

import re
from collections.abc import Sequence

from django.db.models import F, Q

from apps.context.receipts import ReceiptFilter, matching_receipts
from apps.core.actor import Actor
from apps.index.numbers_and_negation import is_negated, numbers_in, terms_in
from apps.memories.memory_types import MESSAGES
from apps.memories.models import REJECTED_BY_A_CURATOR, Memory, Revision, Status
from apps.search.inputs import Search
from apps.search.searching import find

_SAME_MEANING = 0.92
#: A long text holds nearly any few words, without saying what they say.
_MOST_TIMES_LONGER = 3


def texts_told(writer: Actor, run_id: str) -> list[str]:
    as_told = Q(pk=None)
    receipts = matching_receipts(writer, ReceiptFilter(run_id=run_id))
    for memory_id, revision in receipts.values_list("memory", "revision"):
        as_told |= Q(memory_id=memory_id, number=revision) | Q(memory_id=memory_id, number=F("memory__revision"))
    return list(Revision.objects.filter(as_told).values_list("content", flat=True))


def is_known(writer: Actor, statement: str, told: Sequence[str]) -> bool:
    passages = (passage for text in told for passage in [text, *re.split(r"(?<=[.!?])\s+|\n", text)])
    if any(_repeats(statement, passage) for passage in passages):
        return True
    # Messages do not count as known, since they are what statements are drawn from.
    among = (Q(status=Status.ACTIVE) | REJECTED_BY_A_CURATOR) & ~MESSAGES
    hits = find(writer, Search(query=statement), among).hits
    return any(_repeats(statement, _statement_of(hit.memory), hit.similarity or 0) for hit in hits)


def _statement_of(memory: Memory) -> str:
    return memory.value if isinstance(memory.value, str) else memory.searchable_text


def _repeats(statement: str, known: str, similarity: float = 0) -> bool:
    if is_negated(statement) != is_negated(known) or not numbers_in(statement) <= numbers_in(known):
        return False
    terms, known_terms = terms_in(statement), terms_in(known)
    return similarity >= _SAME_MEANING or (terms <= known_terms and len(known_terms) <= _MOST_TIMES_LONGER * len(terms))
