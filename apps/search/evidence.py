"""What the indexes know about each candidate, read in one statement and held as columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from apps.core.database import fetch
from apps.index.models import Space
from apps.index.vectors import as_literal
from apps.memories.models import MESSAGE, Tier
from apps.providers.embedding import Floats
from apps.search.query import Query

Flags = NDArray[np.bool_]

#: Of a long memory, the windows closest to the query are the ones matched token by token.
_WINDOWS_MATCHED = 3
#: Only a short text is read to see whether it asks something.
_QUESTION_TERMS = 200

_MEASURE = f"""
    SELECT memory.tier <> '{Tier.PROPOSED}', memory.thread <> '', memory.kind = '{MESSAGE}', memory.author,
           date_part('epoch', memory.occurred_at), list.length,
           ARRAY(SELECT coalesce(list.counts[array_position(list.terms, term)], 0) FROM unnest(%(terms)s::bigint[]) term),
           best.similarity, best.pooled, coalesce(best.signs, ''),
           %(detailed)s AND list.length < {_QUESTION_TERMS} AND translate(memory.content, '\uff1f', '?') LIKE '%%?%%',
           %(detailed)s AND list.length < {_QUESTION_TERMS} AND right(rtrim(memory.content), 1) IN ('?', '\uff1f')
    FROM unnest(%(ids)s::uuid[]) WITH ORDINALITY AS candidate(id, position),
    LATERAL (SELECT * FROM memories_memory WHERE id = candidate.id OFFSET 0) memory,
    LATERAL (SELECT * FROM index_termlist WHERE memory_id = candidate.id OFFSET 0) list,
    LATERAL (
        SELECT max(similarity) AS similarity, max(pooled) AS pooled,
               string_agg(token_signs, '') FILTER (WHERE %(detailed)s) AS signs
        FROM (
            SELECT -(vector <#> %(vector)s::halfvec) AS similarity, -(vector <#> %(pooled)s::halfvec) AS pooled,
                   token_signs
            FROM (SELECT * FROM index_embedding WHERE memory_id = candidate.id OFFSET 0) windows
            WHERE space_id = %(space)s::bigint ORDER BY 1 DESC LIMIT {_WINDOWS_MATCHED}
        ) closest
    ) best
    ORDER BY candidate.position
"""


@dataclass(frozen=True)
class Evidence:
    ids: Sequence[UUID]
    is_curated: Flags
    has_thread: Flags
    is_conversation: Flags
    authors: Sequence[str]
    timestamps: NDArray[np.float64]
    lengths: NDArray[np.int64]
    #: A row for each of the query's terms.
    term_counts: NDArray[np.int64]
    #: NaN where the memory or the query has no vector.
    similarity: Floats
    pooled_similarity: Floats
    token_signs: Sequence[bytes]
    holds_question: Flags
    ends_in_question: Flags

    @property
    def has_vector(self) -> Flags:
        return ~np.isnan(self.similarity)


def measure(ids: Sequence[UUID], query: Query, space: Space | None, *, detailed: bool = False) -> Evidence:
    """Read at least one memory. Token signs and questions are read only if `detailed`."""
    vectors = [None if vector is None else as_literal(vector) for vector in (query.vector, query.lookup_vector)]
    params = {"ids": list(ids), "terms": query.terms.ids, "vector": vectors[0], "pooled": vectors[1]}
    rows = fetch(_MEASURE, params | {"space": space.pk if space else None, "detailed": detailed})
    curated, threaded, messages, authors, times, lengths, counts, cosines, pooled, signs, holds, ends = zip(
        *rows, strict=True
    )
    return Evidence(
        ids=ids,
        is_curated=np.array(curated),
        has_thread=np.array(threaded),
        is_conversation=np.array(threaded) | np.array(messages),
        authors=authors,
        timestamps=np.array(times),
        lengths=np.array(lengths),
        term_counts=np.array(counts, np.int64).T,
        similarity=np.array(cosines, np.float32).clip(-1, 1),
        pooled_similarity=np.array(pooled, np.float32),
        token_signs=signs,
        holds_question=np.array(holds),
        ends_in_question=np.array(ends),
    )
