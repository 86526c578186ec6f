"""Loading large teams without running the model on every memory.

Each memory is two real messages. Each message is embedded once; a memory gets the mean of its two vectors, and the
tokens and terms of both. The rows are then those that the server would have written.
"""

import random
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np
from more_itertools import chunked

_START, _SPAN = datetime(2022, 1, 1, tzinfo=UTC), timedelta(days=3 * 365)


@dataclass(frozen=True)
class _Message:
    text: str
    author: str
    vector: np.ndarray
    signs: bytes
    starts: np.ndarray
    terms: Counter


def read_messages(conversations):
    from apps.index.terms import stored_words
    from apps.index.token_signs import START, tokens_to_store
    from apps.providers.embedders import configured_embedder

    messages = []
    for row in (row for scope in conversations for row in scope.memories):
        [[window, *_]] = configured_embedder().embed_texts([row["text"]])
        words = sorted(stored_words(row["text"]), key=lambda word: word.end)
        signs, starts = tokens_to_store(window.tokens, words)
        terms = Counter(term for word in words for term in word.terms)
        vector = window.vector * len(window.tokens.spans)  # A text's vector is the mean of its tokens'.
        messages.append(_Message(row["text"], row["author"], vector, signs, np.frombuffer(starts, START), terms))
    return messages


def load_team(name, size, messages):
    """Does nothing if the team is there already."""
    from django.db import transaction

    from apps.index.models import Space
    from apps.index.spaces import spaces_to_write
    from apps.memories.models import Memory
    from apps.teams.members import TeamReference, operator_of

    team_id, chance = operator_of(TeamReference(team=name), create=True).team_id, random.Random(name)
    if Memory.objects.filter(team_id=team_id).exists():
        return
    with transaction.atomic():
        [space] = spaces_to_write(team_id)
        for numbers in chunked(range(size), 5000):
            _copy(space, size, {number: chance.sample(messages, 2) for number in numbers})
        Space.objects.filter(pk=space.pk).update(dimensions=len(messages[0].vector), needs_tuning=True)


def build_index(name):
    """In one go and in memory. A server builds it at 50,000 vectors, and adds the rest as they are embedded."""
    from apps.core.database import execute, sole_runner
    from apps.index import hnsw
    from apps.index.models import Space

    space = Space.objects.get(team__name=name)
    with sole_runner("indexes") as ours:
        if ours:
            hnsw.ensure_index(space, memory="4GB")
    execute("VACUUM ANALYZE")


def _copy(space, size, pairs):
    from apps.core.database import execute
    from apps.core.ids import new_id
    from apps.index.keywords import term_id
    from apps.index.vectors import pack_vector
    from apps.memories.models import Memory
    from apps.providers.embedding import unit

    memories, lists, windows = [], [], []
    for number, (first, second) in pairs.items():
        pk, terms = new_id(), first.terms + second.terms
        memories.append(
            (pk, f"{first.text} {second.text}", first.author, f"t{number // 25}", _START + _SPAN * (number / size))
        )
        lists.append((pk, [term_id(space.team_id, term) for term in terms], list(terms.values()), terms.total()))
        starts = first.starts.tobytes() + (second.starts + len(first.text) + 1).tobytes()
        windows.append((pk, bytes(pack_vector(unit(first.vector + second.vector))), first.signs + second.signs, starts))

    blank = Memory(team_id=space.team_id, kind="message", confidence=0.8, proposed_by="token:benchmark")
    varying = {"id": "id", "content": "content", "author": "author", "thread": "thread"}
    varying |= dict.fromkeys(["occurred_at", "created_at", "updated_at"], "moment")
    fields = Memory._meta.concrete_fields
    constants = [
        field.get_db_prep_save(getattr(blank, field.attname), _connection())
        for field in fields
        if field.column not in varying
    ]
    _stage("id uuid, content text, author text, thread text, moment timestamptz", memories)
    execute(
        f"""INSERT INTO memories_memory ({", ".join(f'"{field.column}"' for field in fields)})
        SELECT {", ".join(varying.get(field.column, "%s") for field in fields)} FROM staged""",
        constants,
    )
    _stage("id uuid, terms int8[], counts int4[], length int4", lists)
    execute(
        """INSERT INTO index_termlist (memory_id, team_id, terms, counts, length, holds_question, ends_in_question)
        SELECT id, %s, terms, counts, length, false, false FROM staged""",
        [space.team_id],
    )
    execute(
        """INSERT INTO index_posting (term, spacing, count, memory_id)
        SELECT term, length / count, count, id FROM staged, unnest(terms, counts) entry(term, count) ORDER BY 1, 2"""
    )
    _stage("id uuid, vector halfvec, signs bytea, starts bytea", windows)
    execute(
        """INSERT INTO index_embedding (memory_id, space_id, position, vector, token_signs, token_starts)
        SELECT id, %s, 0, vector, signs, starts FROM staged""",
        [space.pk],
    )


def _connection():
    from django.db import connection

    return connection


def _stage(columns, rows):
    """A halfvec's binary form is sent as the bytes that it is."""
    types = [column.split()[1].replace("halfvec", "bytea") for column in columns.split(", ")]
    with _connection().cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS staged; CREATE TEMPORARY TABLE staged ({columns})")
        with cursor.copy("COPY staged FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types(types)
            for row in rows:
                copy.write_row(row)
