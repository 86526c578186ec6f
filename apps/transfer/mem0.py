"""Importing what mem0's `get_all` gives. Each memory is stored as any other proposal is."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from more_itertools import chunked
from pydantic import ConfigDict

from apps.core import limits
from apps.core.actor import Actor
from apps.core.end_users import EndUserId
from apps.core.errors import Invalid, LimitExceeded
from apps.core.ids import digest_of
from apps.core.inputs import Input, JsonObject, Moment, Name, OptionalName, Text
from apps.memories.inputs import NewMemory
from apps.memories.models import Memory
from apps.memories.writing.changes import create
from apps.memories.writing.storing import draft_memory
from apps.teams.agents import writing_as

SOURCE = "mem0"
#: A list, an object with `results`, or one memory a line. A Teamlore export begins with its format.
_OPENING = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*[]{]|\{\s*"(results|count|next|relations|id|memory)")')
_LAST_DAY = date(9998, 1, 1)


class Record(Input):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    id: Name
    memory: Text
    user_id: EndUserId | None = None
    agent_id: Name | None = None
    run_id: OptionalName = ""
    actor_id: OptionalName = ""
    role: OptionalName = ""
    metadata: JsonObject = {}
    categories: list[Name] = []
    created_at: Moment | None = None
    updated_at: Moment | None = None
    expiration_date: date | None = None


def is_from_mem0(opening: bytes) -> bool:
    return bool(_OPENING.match(opening))


def add_memories(actor: Actor, data: bytes) -> tuple[int, int]:
    """Returns how many memories were added, and how many the file has."""
    added = total = 0
    for batch in chunked(enumerate(_entries_in(data), 1), limits.BATCH):
        drafts = {draft.pk: draft for draft in (_draft(actor, number, entry) for number, entry in batch)}
        known = Memory.objects.only("pk").in_bulk(drafts)
        new = [draft for pk, draft in drafts.items() if pk not in known]
        added += sum(stored is draft for draft, stored in zip(new, create(actor, new), strict=True))
        total += len(batch)
    return added, total


def _entries_in(data: bytes) -> Iterator[Any]:
    """`get_all` takes one user or agent at a time, so a file may hold several of its answers."""
    try:
        text, position = data.decode("utf-8-sig"), 0
        while start := re.compile(r"\S").search(text, position):
            answer, position = json.JSONDecoder().raw_decode(text, start.start())
            yield from _flattened(answer)
    except UnicodeDecodeError:
        raise Invalid("Nothing was imported: the file is not UTF-8. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise Invalid(f"Nothing was imported: the file is not JSON, or is cut short. {error}.") from None


def _flattened(answer: Any) -> Iterator[Any]:
    match answer:
        case {"results": list(entries)} | list(entries):
            for entry in entries:
                yield from _flattened(entry)
        case _:
            yield answer


def _draft(actor: Actor, number: int, entry: Any) -> Memory:
    try:
        if not isinstance(entry, dict):
            raise Invalid("It is not a JSON object.")
        record = Record(**{name: value for name, value in entry.items() if value not in (None, "")})
        writer = writing_as(actor, record.agent_id).acting_for(record.user_id or "")
        # The same id at each import, so that one which was edited here since is still known.
        draft = draft_memory(writer, _as_new(record), id=digest_of(SOURCE, actor.team_id, record.id), role=record.role)
    except (Invalid, LimitExceeded) as error:
        raise type(error)(f"Nothing was imported, because of mem0's memory number {number}: {error}") from None
    draft.created_at = draft.occurred_at
    draft.updated_at = record.updated_at or draft.occurred_at
    return draft


def _as_new(record: Record) -> NewMemory:
    last_day = record.expiration_date
    return NewMemory(
        content=record.memory,
        metadata=({"categories": record.categories} if record.categories else {}) | record.metadata,
        agent_id=record.agent_id,
        run_id=record.run_id,
        author=record.actor_id,
        source=SOURCE,
        occurred_at=record.created_at,
        expires_at=last_day and datetime.combine(min(last_day, _LAST_DAY), time(), UTC) + timedelta(days=1),
    )
