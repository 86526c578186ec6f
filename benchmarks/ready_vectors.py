"""Loading large teams without running the model on every memory.

Each memory is three sentences that are drawn from one scope of the data, so no two are the same, and each keeps to
a field as a team's notes do. Each sentence is embedded once. A memory gets the mean of its sentences' token vectors,
and all their tokens and terms. The rows are then those that the server would have written.
"""

import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

import numpy as np
from more_itertools import chunked

from benchmarks.datasets import Scope

if TYPE_CHECKING:  # Models can be imported only once Django is set up.
    from apps.index.models import Space


_START, _SPAN = datetime(2022, 1, 1, tzinfo=UTC), timedelta(days=3 * 365)
_SENTENCES_OF_A_MEMORY = 3
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
#: In characters. Shorter pieces are mostly greetings and markup, and longer ones mostly code.
_SENTENCE_LENGTHS = range(30, 200)


@dataclass(frozen=True)
class Sentence:
    text: str
    author: str
    vector: np.ndarray
    signs: bytes
    starts: np.ndarray
    terms: Counter[str]
    length: int


def read_sentences(scopes: Sequence[Scope]) -> list[list[Sentence]]:
    """Each scope's distinct sentences."""
    return [sentences for scope in scopes if len(sentences := _sentences_of(scope)) >= _SENTENCES_OF_A_MEMORY]


def _sentences_of(scope: Scope) -> list[Sentence]:
    from apps.index.keywords import count_terms
    from apps.index.terms import stored_words
    from apps.index.token_signs import START, tokens_to_store
    from apps.providers.embedders import configured_embedder

    authors = {
        text: row["author"] if scope.is_among_people else ""
        for row in scope.memories
        for text in _SENTENCE_END.split(row["text"])
        if len(text) in _SENTENCE_LENGTHS
    }
    sentences = []
    for text, author in authors.items():
        [[window, *_]] = configured_embedder().embed_texts([text])
        assert window.tokens, "A hosted embedder gives no token vectors."
        signs, starts = tokens_to_store(window.tokens, sorted(stored_words(text), key=lambda word: word.end))
        vector = window.vector * len(window.tokens.spans)  # A text's vector is the mean of its tokens'.
        sentences.append(Sentence(text, author, vector, signs, np.frombuffer(starts, START), *count_terms(text)[:2]))
    return sentences


def load_team(name: str, size: int, sentences_by_scope: Sequence[Sequence[Sentence]]) -> None:
    """Does nothing if the team is there already."""
    from django.db import transaction

    from apps.index.models import Space
    from apps.index.spaces import spaces_to_write
    from apps.memories.models import Memory
    from apps.teams.members import TeamReference, operator_of

    team_id, chance = operator_of(TeamReference(team=name), create=True).team_id, random.Random(name)
    if Memory.objects.filter(team_id=team_id).exists():
        return
    weights = list(map(len, sentences_by_scope))  # So that every sentence is used about as often.
    with transaction.atomic():
        [space] = spaces_to_write(team_id)
        for numbers in chunked(range(size), 5000):
            scopes = chance.choices(sentences_by_scope, weights, k=len(numbers))
            drawn = (chance.sample(scope, _SENTENCES_OF_A_MEMORY) for scope in scopes)
            _copy(space, size, dict(zip(numbers, drawn, strict=True)))
        Space.objects.filter(pk=space.pk).update(dimensions=len(sentences_by_scope[0][0].vector), needs_tuning=True)


def build_index(name: str) -> None:
    """In one go and in memory. A server builds it at 50,000 vectors, and adds the rest as they are embedded."""
    from apps.core.database import execute, try_lock
    from apps.index import hnsw
    from apps.index.models import Space

    space = Space.objects.get(team__name=name)
    with try_lock("indexes") as ours:
        if ours:
            hnsw.ensure_index(space, memory="4GB")
    execute("VACUUM ANALYZE")


def _copy(space: "Space", size: int, drawn: Mapping[int, Sequence[Sentence]]) -> None:
    from apps.core.database import execute
    from apps.core.ids import new_id
    from apps.index.keywords import term_id
    from apps.index.vectors import pack_vector
    from apps.memories.models import Memory
    from apps.providers.embedding import unit

    memories, lists, windows = [], [], []
    for number, sentences in drawn.items():
        pk, content = new_id(), " ".join(each.text for each in sentences)
        memories.append((pk, content, sentences[0].author, f"t{number // 25}", _START + _SPAN * (number / size)))
        terms = sum((each.terms for each in sentences), Counter())
        term_ids = [term_id(space.team_id, term) for term in terms]
        lists.append((pk, term_ids, list(terms.values()), sum(each.length for each in sentences)))
        vector = pack_vector(unit(np.sum([each.vector for each in sentences], axis=0)))
        starts = b"".join((each.starts + content.index(each.text)).tobytes() for each in sentences)
        windows.append((pk, bytes(vector), b"".join(each.signs for each in sentences), starts))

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
        SELECT {", ".join(varying.get(field.attname, "%s") for field in fields)} FROM staged""",
        constants,
    )
    _stage("id uuid, terms int8[], counts int4[], length int4", lists)
    execute(
        """INSERT INTO index_termlist (memory_id, team_id, terms, counts, length, holds_question, ends_in_question)
        SELECT id, %s, terms, counts, length, false, false FROM staged""",
        [space.team_id],
    )
    _stage("id uuid, vector halfvec, signs bytea, starts bytea", windows)
    execute(
        """INSERT INTO index_embedding (memory_id, space_id, position, vector, token_signs, token_starts)
        SELECT id, %s, 0, vector, signs, starts FROM staged""",
        [space.pk],
    )


def _connection() -> Any:
    from django.db import connection

    return connection


def _stage(columns: str, rows: Sequence[Sequence[object]]) -> None:
    """A halfvec's binary form is sent as the bytes that it is."""
    types = [column.split()[1].replace("halfvec", "bytea") for column in columns.split(", ")]
    with _connection().cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS staged; CREATE TEMPORARY TABLE staged ({columns})")
        with cursor.copy("COPY staged FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types(types)
            for row in rows:
                copy.write_row(row)
