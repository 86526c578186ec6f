"""What the indexes know about each candidate, read in one statement and held as columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from apps.core.database import array_literal, fetch
from apps.index.models import Space
from apps.index.vectors import unpack_vectors
from apps.memories.memory_types import ASSISTANT_ROLES, MESSAGE, PREFERENCE, USER_ROLES
from apps.memories.models import Tier
from apps.providers.embedding import Floats
from apps.search.query import Query

Flags = NDArray[np.bool_]

_READ_EVIDENCE = f"""
    SELECT memory.tier <> '{Tier.PROPOSED}', memory.thread <> '' OR memory.kind = '{MESSAGE}',
           memory.document_id IS NOT NULL, memory.author, lower(coalesce(nullif(memory.role, ''), memory.author)),
           date_part('epoch', memory.occurred_at), list.length,
           list.digest # hashtext(memory.workflow_id),  -- One key in two workflows is two records.
           list.holds_question, list.ends_in_question, list.tells_of_change,
           list.sets_a_rule OR memory.kind = '{PREFERENCE}', list.is_personal OR memory.kind = '{PREFERENCE}',
           coalesce(halfvec_send(best.vector), ''), coalesce(best.token_signs, '')
           {{term_counts}}
    FROM unnest(%(ids)s::uuid[]) WITH ORDINALITY AS candidate(id, position)
    CROSS JOIN LATERAL (SELECT * FROM memories_memory WHERE id = candidate.id OFFSET 0) memory
    CROSS JOIN LATERAL (SELECT * FROM index_termlist WHERE memory_id = candidate.id OFFSET 0) list
    LEFT JOIN LATERAL (
        SELECT * FROM (SELECT * FROM index_embedding WHERE memory_id = candidate.id OFFSET 0) windows
        WHERE space_id = %(space)s::bigint ORDER BY vector <#> %(vector)s::halfvec LIMIT 1
    ) best ON true
    ORDER BY candidate.position
"""
_TERM_COUNT = ", coalesce(list.counts[array_position(list.terms, (%(terms)s::bigint[])[{}])], 0)"


@dataclass(frozen=True)
class Evidence:
    ids: Sequence[str]
    is_curated: Flags
    is_conversation: Flags
    is_chunk: Flags
    authors: Sequence[str]
    by_user: Flags
    by_assistant: Flags
    timestamps: NDArray[np.float64]
    lengths: NDArray[np.int64]
    digests: NDArray[np.int64]
    holds_question: Flags
    ends_in_question: Flags
    sets_a_rule: Flags
    is_personal: Flags
    tells_of_change: Flags
    #: A row for each of the query's terms.
    term_counts: NDArray[np.int64]
    #: False where the memory or the query has no vector.
    has_vector: Flags
    #: A long memory is judged by its one window that is closest to the query, so that length gains it little.
    vectors: Floats
    token_signs: Sequence[bytes]
    similarity: Floats

    def of_columns(self, columns: Sequence[int]) -> "Evidence":
        """The evidence for some of the candidates, in the order given."""
        taken: dict[str, Any] = {
            name: values[columns] if isinstance(values, np.ndarray) else [values[column] for column in columns]
            for name, values in vars(self).items()
            if name != "term_counts"
        }
        return replace(self, **taken, term_counts=self.term_counts[:, columns])


def read_evidence(ids: Sequence[str], query: Query, space: Space | None) -> Evidence:
    """Read the evidence for these memories. `ids` must not be empty."""
    window = query.embedded()
    params = {
        "ids": array_literal(ids),
        "terms": array_literal(query.terms.ids),
        "vector": query.packed_vector,
        "space": space.pk if space and window else None,
    }
    term_counts = "".join(_TERM_COUNT.format(number + 1) for number in range(len(query.terms.ids)))
    columns = zip(*fetch(_READ_EVIDENCE.format(term_counts=term_counts), params), strict=True)
    curated, conversation, chunks, authors, speakers, times, lengths, digests, *rest = columns
    holds, ends, changes, rules, personal, packed, signs, *counts = rest
    vector = window.vector if window else np.zeros(0, np.float32)
    vectors = unpack_vectors(packed, len(vector))
    return Evidence(
        ids=ids,
        is_curated=np.array(curated),
        is_conversation=np.array(conversation),
        is_chunk=np.array(chunks),
        authors=authors,
        by_user=np.array([speaker in USER_ROLES for speaker in speakers]),
        by_assistant=np.array([speaker in ASSISTANT_ROLES for speaker in speakers]),
        timestamps=np.array(times),
        lengths=np.array(lengths),
        digests=np.array(digests),
        holds_question=np.array(holds),
        ends_in_question=np.array(ends),
        sets_a_rule=np.array(rules),
        is_personal=np.array(personal),
        tells_of_change=np.array(changes),
        term_counts=np.array(counts, np.int64).reshape(-1, len(ids)),
        has_vector=np.array([bool(each) for each in packed]),
        vectors=vectors,
        token_signs=signs,
        similarity=(vectors @ vector).clip(-1, 1),
    )
