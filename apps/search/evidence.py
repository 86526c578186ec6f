"""What the indexes know about each candidate, read in one statement and held as columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from apps.core.database import array_literal, fetch
from apps.index.models import Space
from apps.memories.models import MESSAGE, Tier
from apps.providers.embedding import Floats
from apps.search.query import Query

Flags = NDArray[np.bool_]

#: Of a long memory, the windows closest to the query are the ones matched token by token.
_WINDOWS_MATCHED = 3

_MEASURE = f"""
    SELECT memory.tier <> '{Tier.PROPOSED}', memory.thread <> '' OR memory.kind = '{MESSAGE}', memory.author,
           date_part('epoch', memory.occurred_at), list.length, list.holds_question, list.ends_in_question,
           best.similarity, best.pooled, coalesce(best.signs, '') {{term_counts}}
    FROM unnest(%(ids)s::uuid[]) WITH ORDINALITY AS candidate(id, position),
    LATERAL (SELECT * FROM memories_memory WHERE id = candidate.id OFFSET 0) memory,
    LATERAL (SELECT * FROM index_termlist WHERE memory_id = candidate.id OFFSET 0) list,
    LATERAL (
        SELECT max(similarity) AS similarity, max(pooled) AS pooled, string_agg(token_signs, '') AS signs
        FROM (
            SELECT -(vector <#> %(vector)s::halfvec) AS similarity, -(vector <#> %(pooled)s::halfvec) AS pooled,
                   token_signs
            FROM (SELECT * FROM index_embedding WHERE memory_id = candidate.id OFFSET 0) windows
            WHERE space_id = %(space)s::bigint ORDER BY 1 DESC LIMIT {_WINDOWS_MATCHED}
        ) closest
    ) best
    ORDER BY candidate.position
"""
_TERM_COUNT = ", coalesce(list.counts[array_position(list.terms, (%(terms)s::bigint[])[{}])], 0)"


@dataclass(frozen=True)
class Evidence:
    ids: Sequence[str]
    is_curated: Flags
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


def measure(ids: Sequence[str], query: Query, space: Space | None) -> Evidence:
    """Read at least one memory."""
    term_counts = "".join(_TERM_COUNT.format(number + 1) for number in range(len(query.terms.ids)))
    params = {
        "ids": array_literal(ids),
        "terms": array_literal(query.terms.ids),
        "vector": query.vector_literal,
        "pooled": query.lookup_literal,
        "space": space.pk if space else None,
    }
    columns = zip(*fetch(_MEASURE.format(term_counts=term_counts), params), strict=True)
    curated, conversation, authors, times, lengths, holds, ends, cosines, pooled, signs, *counts = columns
    return Evidence(
        ids=ids,
        is_curated=np.array(curated),
        is_conversation=np.array(conversation),
        authors=authors,
        timestamps=np.array(times),
        lengths=np.array(lengths),
        term_counts=np.array(counts, np.int64).reshape(-1, len(ids)),
        similarity=np.array(cosines, np.float32).clip(-1, 1),
        pooled_similarity=np.array(pooled, np.float32),
        token_signs=signs,
        holds_question=np.array(holds),
        ends_in_question=np.array(ends),
    )
