"""The base class and field types of every operation's input."""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Annotated, Any
from uuid import UUID

from django.utils import timezone
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic._internal._model_construction import ModelMetaclass
from pydantic_core import PydanticCustomError

from apps.core import limits
from apps.core.errors import Invalid, LimitExceeded, TeamloreError
from apps.core.ids import parse_id, parse_id_or_ref
from apps.core.text import UNSTORABLE, fold_case

_LIMIT_ERRORS = {"limit_exceeded", "too_long"}
#: How many digits a Unix time has, in seconds or in milliseconds.
_DIGITS_OF_UNIX_TIME = (9, 10, 13)
_is_stored = ContextVar("is_stored", default=False)


def error_from(first: Mapping[str, Any]) -> TeamloreError:
    """Turn the first of Pydantic's validation errors into the error that a caller sees."""
    kind = LimitExceeded if first["type"] in _LIMIT_ERRORS else Invalid
    return kind(first["msg"].removeprefix("Value error, "), field=".".join(map(str, first["loc"])))


class _RaisesOurErrors(ModelMetaclass):
    # Not in __init__, which Pydantic also calls for nested inputs and so would lose the field's path.
    def __call__(cls, **fields: Any) -> Any:
        try:
            return super().__call__(**fields)
        except ValidationError as failure:
            raise error_from(failure.errors()[0]) from None


class Input(BaseModel, metaclass=_RaisesOurErrors):
    """Making one raises `Invalid` or `LimitExceeded`, naming the field."""

    model_config = ConfigDict(frozen=True, extra="forbid")


@contextmanager
def as_stored() -> Iterator[None]:
    """Relax the size limits while reading back input that was accepted once, and may have grown since.

    Postgres writes a number such as 1e300 out in full, and a redaction can be longer than its secret.
    """
    before = _is_stored.set(True)
    try:
        yield
    finally:
        _is_stored.reset(before)


def _past_limit(message: str) -> PydanticCustomError:
    return PydanticCustomError("limit_exceeded", "{message}", {"message": message})


def _check_characters(value: str) -> None:
    if found := UNSTORABLE.search(value):
        name = "a NUL character" if found[0] == "\x00" else "half a surrogate pair"
        raise ValueError(f"Holds {name} (U+{ord(found[0]):04X}) at position {found.start()}. Remove it.")


def _may_have_grown_by_redaction(value: str, most: int) -> bool:
    return _is_stored.get() and most >= limits.NOTE_CHARACTERS and "[redacted " in value


def text(most: int, *, may_be_blank: bool = False) -> BeforeValidator:
    """Text that Postgres can store, of at most `most` characters."""

    def check(value: Any) -> Any:
        if isinstance(value, str):
            is_too_long = len(value) > most
            if is_too_long and not _may_have_grown_by_redaction(value, most):
                raise _past_limit(f"Has {len(value):,} characters; the limit is {most:,}. Shorten or split it.")
            _check_characters(value)
            if not may_be_blank and not value.strip():
                raise ValueError("Must not be blank.")
        return value

    return BeforeValidator(check)


def count(most: int) -> AfterValidator:
    """A whole number from 1 to `most`."""

    def check(value: int) -> int:
        if value < 1:
            raise ValueError("Must be at least 1.")
        if value > most:
            raise _past_limit(f"{value:,} is over the limit of {most:,}. Ask for less.")
        return value

    return AfterValidator(check)


def _check_json_node(value: Any, depth: int) -> None:
    if isinstance(value, dict | list):
        if depth == limits.JSON_DEPTH:
            raise _past_limit(f"Is nested more than {limits.JSON_DEPTH} levels deep. Flatten it.")
        children = [*value, *value.values()] if isinstance(value, dict) else value
        for child in children:
            _check_json_node(child, depth + 1)
    elif isinstance(value, str):
        _check_characters(value)
    elif isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"Holds {value}, which JSON has no number for.")
    elif not isinstance(value, int | float | None):
        raise ValueError(f"Holds a {type(value).__name__}, which is not JSON.")


def _check_json(value: Any, most_bytes: int = limits.JSON_BYTES) -> Any:
    # The size first, since that is far quicker to find than each part is to check.
    with suppress(TypeError, RecursionError):
        size = len(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        if size > most_bytes and not _is_stored.get():
            raise _past_limit(f"Is {size:,} bytes of JSON; the limit is {most_bytes:,}. Store less in it.")
    _check_json_node(value, 0)
    return value


def check_result(value: Any, what: str, most_bytes: int = limits.JSON_BYTES) -> None:
    """Hold JSON that a write would produce to the rules for JSON that is sent."""
    try:
        _check_json(value, most_bytes)
    except ValueError as error:
        refusal = LimitExceeded if isinstance(error, PydanticCustomError) else Invalid
        raise refusal(f"{what} would not fit. {error}", field="value") from None


def refuse_outer_spaces(name: str, field: str) -> None:
    """Refuse a name with outer spaces.

    It would not match the real name, and so would escape its limits or its verdict.
    """
    if name != name.strip():
        raise Invalid(f"{name!r} begins or ends with a space. Remove it.", field=field)


def _not_a_bare_number(value: Any) -> Any:
    """Pydantic reads any number as Unix time, which would put 20270630 in 1970."""
    number = re.fullmatch(r"\s*[-+]?(\d+)(\.\d*)?\s*", str(value)) if isinstance(value, str | int | float) else None
    if number and len(number[1]) not in _DIGITS_OF_UNIX_TIME:
        raise ValueError("Is a bare number. Write a date as 2027-06-30, or a time as 2027-06-30T09:00:00Z.")
    return value


def _in_utc(moment: datetime) -> datetime:
    """A time with no zone is in the current one, which is the team's."""
    # The margin leaves room for time zones and for arithmetic on the date.
    if not 2 <= moment.year <= 9998:
        raise ValueError("The year must be from 2 to 9998.")
    return (moment if moment.tzinfo else timezone.make_aware(moment)).astimezone(UTC)


def lenient(normalise: Callable[[str], str]) -> BeforeValidator:
    """Accept other spellings of a string, such as an enum's value in capitals."""
    return BeforeValidator(lambda value: normalise(value) if isinstance(value, str) else value)


Id = Annotated[UUID, BeforeValidator(parse_id)]
#: A memory's id or its ref. `id_meant` gives the id.
MemoryId = Annotated[UUID | str, BeforeValidator(parse_id_or_ref)]
Text = Annotated[str, text(limits.TEXT_CHARACTERS)]
Note = Annotated[str, text(limits.NOTE_CHARACTERS, may_be_blank=True)]
Name = Annotated[str, text(limits.NAME_CHARACTERS)]
OptionalName = Annotated[str, text(limits.NAME_CHARACTERS, may_be_blank=True)]
Tag = Annotated[str, text(limits.TAG_CHARACTERS), AfterValidator(fold_case)]
Tags = Annotated[list[Tag], Field(max_length=limits.TAGS), AfterValidator(lambda tags: sorted(set(tags)))]
Json = Annotated[Any, AfterValidator(_check_json)]
JsonObject = Annotated[dict[Any, Any], AfterValidator(_check_json)]
Moment = Annotated[datetime, BeforeValidator(_not_a_bare_number), AfterValidator(_in_utc)]
Fraction = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
