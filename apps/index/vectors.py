"""Storing vectors."""

import struct
from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

import numpy as np
from django.db import transaction

from apps.core.database import Packed, array_literal, copy_rows, execute, fetch
from apps.index.jobs import Batch
from apps.index.models import Embedding, Space
from apps.index.terms import stored_words
from apps.index.texts import Text
from apps.index.token_signs import START, PlacedTokens, tokens_to_store
from apps.providers.embedding import EmbedderUnavailable, Floats, Window

#: A halfvec in binary: its dimensions and two unused bytes, then its numbers.
_HEADER, _HALF = struct.Struct(">Hxx"), np.dtype(">f2")


def pack_vector(vector: Floats) -> Packed:
    return Packed(_HEADER.pack(len(vector)) + vector.astype(_HALF).tobytes())


def unpack_vectors(packed: Sequence[bytes], dimensions: int) -> Floats:
    """A row for each packed vector. An empty one gives a row of zeros."""
    missing = bytes(_HEADER.size + dimensions * _HALF.itemsize)
    rows = np.frombuffer(b"".join([each or missing for each in packed]), _HALF).reshape(len(packed), -1)
    return rows[:, _HEADER.size // _HALF.itemsize :].astype(np.float32)


def as_literal(vector: Floats) -> str:
    """A vector as Postgres reads it, with all the digits that half precision holds."""
    return "[" + ("%.4g," * len(vector) % tuple(vector.tolist()))[:-1] + "]"


def check_dimensions(space: Space, vector: Floats) -> None:
    if space.dimensions not in (None, len(vector)):
        raise EmbedderUnavailable(
            f"{space.model} gave {len(vector)} dimensions, but its stored vectors have {space.dimensions}."
        )


def save_vectors(batch: Batch, texts: Mapping[UUID, Text], embedded: Mapping[UUID, Sequence[Window]]) -> None:
    """Save the vectors of the memories that have not changed since the batch was claimed."""
    if not embedded:
        return
    vectors = [window.vector for windows in embedded.values() for window in windows]
    space = _with_dimensions(batch.space, len(vectors[0]))
    for vector in vectors:
        check_dimensions(space, vector)
    rows = {memory_id: _rows(space, memory_id, texts[memory_id], windows) for memory_id, windows in embedded.items()}

    with transaction.atomic():
        unchanged = [job.memory_id for job in batch.lock(embedded)]
        Embedding.objects.filter(memory_id__in=unchanged, space=space).delete()
        columns = [
            "memory_id",
            "space_id",
            "position",
            "vector",
            "token_signs",
            "token_starts",
            "is_private",
            "project_key",
        ]
        copy_rows("index_embedding", columns, (row for memory_id in unchanged for row in rows[memory_id]))
        batch.jobs(unchanged).delete()
    Space.objects.filter(pk=space.pk, needs_tuning=False).update(needs_tuning=True)


def reuse_vectors(originals: Mapping[UUID, UUID]) -> None:
    """Give new memories the vectors of older ones with the same text, and delete their embedding jobs."""
    execute(
        """
        WITH copied AS (
            INSERT INTO index_embedding
                (memory_id, space_id, position, vector, token_signs, token_starts, is_private, project_key)
            SELECT job.memory_id, job.space_id, position, vector, token_signs, token_starts, is_private, project_key
            FROM unnest(%s::uuid[], %s::uuid[]) pair(id, original)
            JOIN index_embeddingjob job ON job.memory_id = pair.id
            JOIN index_embedding older ON (older.memory_id, older.space_id) = (pair.original, job.space_id)
            RETURNING memory_id, space_id
        )
        DELETE FROM index_embeddingjob WHERE (memory_id, space_id) IN (SELECT * FROM copied)
        """,
        [list(originals), list(originals.values())],
    )


def shift_tokens(memory_ids: Collection[UUID], characters: int) -> None:
    """Keep the stored tokens' starts true where a text has grown or shrunk at its beginning."""
    for window in Embedding.objects.filter(memory_id__in=list(memory_ids)).only("token_starts"):
        starts = np.frombuffer(window.token_starts, START).astype(np.int64) + characters
        Embedding.objects.filter(pk=window.pk).update(token_starts=starts.clip(0).astype(START).tobytes())


def read_tokens(space: Space, content_starts: Mapping[UUID, int]) -> dict[UUID, PlacedTokens]:
    """The stored tokens of memories, leaving out any memory whose tokens were stored without their starts.

    `content_starts` says where each memory's content begins in its indexed text, which is after its heading.
    """
    rows = fetch(
        """
        SELECT id, signs, starts FROM unnest(%s::uuid[]) id, LATERAL (
            SELECT string_agg(token_signs, '') AS signs, string_agg(token_starts, '') AS starts
            FROM (SELECT * FROM index_embedding WHERE memory_id = id OFFSET 0) windows WHERE space_id = %s::bigint
        ) tokens WHERE starts <> ''
        """,
        [array_literal(content_starts), space.pk],
    )
    return {
        memory_id: PlacedTokens(signs, np.frombuffer(starts, START).astype(np.int64) - content_starts[memory_id])
        for memory_id, signs, starts in rows
    }


def _with_dimensions(space: Space, dimensions: int) -> Space:
    if space.dimensions is None:
        Space.objects.filter(pk=space.pk, dimensions=None).update(dimensions=dimensions)
        space.refresh_from_db()
    return space


def _rows(space: Space, memory_id: UUID, text: Text, windows: Sequence[Window]) -> list[tuple[object, ...]]:
    words = sorted(stored_words(text.words), key=lambda word: word.end)
    return [
        (
            memory_id,
            space.pk,
            position,
            as_literal(window.vector),
            *(tokens_to_store(window.tokens, words) if window.tokens else (b"", b"")),
            text.is_private,
            text.project_key,
        )
        for position, window in enumerate(windows)
    ]
