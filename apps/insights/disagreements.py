"""Pairs of trusted memories that say nearly the same with a different value."""

from collections.abc import Iterator
from uuid import UUID

import numpy as np
from django.db.models import Q, QuerySet

from apps.core.database import array_literal, fetch
from apps.index.models import Space
from apps.index.numbers_and_negation import is_negated, numbers_in, terms_in
from apps.index.vectors import unpack_vectors
from apps.memories.models import REVIEWED, Memory
from apps.providers.embedding import cosine_at

#: Each is compared with every other, so only the latest are.
_MOST_COMPARED = 3000
_PAIRS_READ = 1000
#: Two wordings of one rule are at least this close, on the scale where unrelated texts are 0.
_LEAST_CLOSENESS = 0.75
_FIRST_VECTORS = """
    SELECT memory_id, halfvec_send(vector) FROM index_embedding
    WHERE memory_id = ANY(%s::uuid[]) AND space_id = %s::bigint AND position = 0
"""


def disagreements_among(memories: QuerySet[Memory], space: Space | None) -> Iterator[tuple[UUID, UUID]]:
    """The newer and then the older of each pair, closest pair first."""
    trusted = memories.filter(REVIEWED, Q(document_id=None)).order_by("-updated_at").values_list("pk", flat=True)
    rows = fetch(_FIRST_VECTORS, [array_literal(trusted[:_MOST_COMPARED]), space.pk]) if space else []
    if not (rows and space and space.dimensions):
        return
    vectors = unpack_vectors([vector for _, vector in rows], space.dimensions)
    cosines = np.triu(vectors @ vectors.T, k=1)
    close = np.argwhere(cosines >= cosine_at(_LEAST_CLOSENESS, space.embedder))
    closest = close[np.argsort(-cosines[*close.T])[:_PAIRS_READ]]
    pairs = [(rows[first][0], rows[second][0]) for first, second in closest]
    by_id = memories.in_bulk({id for pair in pairs for id in pair})
    for pair in pairs:
        if all(id in by_id for id in pair):
            older, newer = sorted((by_id[id] for id in pair), key=lambda memory: (memory.occurred_at, memory.pk))
            if _are_told_together(older, newer) and _differ_in_a_value(older.searchable_text, newer.searchable_text):
                yield newer.pk, older.pk


def _are_told_together(first: Memory, second: Memory) -> bool:
    """Two projects, brands or workflows may well have different values."""
    in_one_project = len({first.project, second.project} - {""}) <= 1
    share_a_tag = not (first.tags and second.tags) or not set(first.tags).isdisjoint(second.tags)
    return in_one_project and share_a_tag and first.workflow_id == second.workflow_id


def _differ_in_a_value(first: str, second: str) -> bool:
    """In a number, in a negation, or in one word where the rest is the same, as with a day or a name."""
    numbers, other_numbers = numbers_in(first), numbers_in(second)
    terms, other_terms = terms_in(first), terms_in(second)
    swaps_a_number = bool(numbers - other_numbers and other_numbers - numbers)
    swaps_one_word = len(terms - other_terms) == len(other_terms - terms) == 1
    return swaps_a_number or swaps_one_word or is_negated(first) != is_negated(second)
