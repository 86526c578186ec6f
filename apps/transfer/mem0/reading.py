"""Reading what mem0's `get_all` gives, in its Python and TypeScript spellings and from its platform."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any

from pydantic import ConfigDict
from pydantic.alias_generators import to_snake

from apps.core.end_users import EndUserId
from apps.core.errors import Invalid
from apps.core.inputs import Input, JsonObject, Moment, Name, OptionalName, Text

#: A list, or an object that does not begin with the `format` of a Teamlore export.
_OPENING = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*[]{]|\{\s*"(?!(format|version|record)"))')
#: What mem0 writes that is of no use here, and is known not to say whose a memory is. `owner` is mem0's account.
_PASSED_OVER = {
    *("hash", "score", "rerank_score", "score_breakdown", "structured_attributes", "text_lemmatized"),
    *("owner", "organization", "event", "data", "messages", "input", "memory_type", "attributed_to"),
}
#: Metadata is the user's own, so most of it is unknown and harmless. A warning counts whatever this lets through.
_NAMES_A_PERSON = re.compile(
    r"(?:^|_)(?:user|customer|client|patient|member|person|contact|account|email|uid)(?:_?id|_?name|$)"
)
_EMPTY: tuple[object, ...] = (None, "", [], {})


class Record(Input):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    id: Name
    memory: Text
    user_id: EndUserId | None = None
    agent_id: Name | None = None
    app_id: OptionalName = ""
    run_id: OptionalName = ""
    #: The platform's name for the run.
    session_id: OptionalName = ""
    actor_id: OptionalName = ""
    role: OptionalName = ""
    metadata: JsonObject = {}
    categories: list[Name] = []
    created_at: Moment | None = None
    updated_at: Moment | None = None
    expiration_date: date | None = None
    replaced_by: OptionalName = ""

    @property
    def unknown_fields(self) -> list[str]:
        """The fields that mem0 is not known to write. Booleans are not counted, since they cannot name a user."""
        extra = self.model_extra or {}
        return [name for name, value in extra.items() if name not in _PASSED_OVER and not isinstance(value, bool)]


def is_from_mem0(opening: bytes) -> bool:
    return bool(_OPENING.match(opening))


class Export:
    """`get_all` takes one user, agent or page at a time, so a file may hold several of its answers."""

    def __init__(self, data: bytes) -> None:
        self._pages: list[dict[str, Any]] = []
        try:
            self.entries = [entry for answer in _documents_in(data) for entry in self._entries_of(answer)]
        except UnicodeDecodeError:
            raise Invalid("Nothing was imported: the file is not UTF-8. Save it as UTF-8.") from None
        except (ValueError, RecursionError) as error:
            raise Invalid(f"Nothing was imported: the file is not JSON, or is cut short. {error}.") from None

    @property
    def lacks_pages(self) -> bool:
        """The pages of one answer link to each other, and each has the `count` of all their rows."""
        with_next, with_previous = (sum(bool(page.get(link)) for page in self._pages) for link in ("next", "previous"))
        rows_by_count = Counter[int]()
        for page in self._pages:
            if (page.get("next") or page.get("previous")) and isinstance(page.get("count"), int):
                rows_by_count[page["count"]] += len(page["results"])
        return with_next != with_previous or any(count and rows % count for count, rows in rows_by_count.items())

    def _entries_of(self, answer: Any) -> Iterator[Any]:
        match answer:
            case {"results": list(entries)}:
                self._pages.append(answer)
                yield from self._entries_of(entries)
            case list(entries):
                for entry in entries:
                    yield from self._entries_of(entry)
            case _:
                yield answer


def record_of(entry: Any) -> Record:
    if not isinstance(entry, dict):
        raise Invalid("It is not a JSON object.")
    fields = _in_snake_case(entry)
    metadata = fields.get("metadata")
    about = _in_snake_case(metadata) if isinstance(metadata, dict) and "user_id" not in fields else {}
    # Some versions of the TypeScript library leave the user in the metadata.
    record = Record(**{"user_id": about.get("user_id"), **fields})
    suspects = [*record.unknown_fields, *(f"metadata.{name}" for name in about if _NAMES_A_PERSON.search(name))]
    if suspects and not record.user_id:
        raise Invalid(
            f"It has no user_id, and its field {suspects[0][:50]!r} may say whose it is."
            " Give it a user_id or, if the memory is the whole team's, remove that field."
        )
    return record


def _in_snake_case(entry: dict[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in entry.items():
        if value not in _EMPTY and fields.setdefault(to_snake(name), value) != value:
            raise Invalid("Is given twice, in two spellings and with two values.", field=to_snake(name)[:50])
    return fields


def _documents_in(data: bytes) -> Iterator[Any]:
    text, position = data.decode("utf-8-sig"), 0
    while start := re.compile(r"\S").search(text, position):
        document, position = json.JSONDecoder().raw_decode(text, start.start())
        yield document
