"""Reading an export's lines, and naming the one that is at fault."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from apps.core.errors import Invalid, LimitExceeded
from apps.core.inputs import Input
from apps.transfer.records import FORMAT, RECORDS, VERSION

_ZIP_SIGNATURE = b"PK\x03\x04"


@contextmanager
def on_line(number: int) -> Iterator[None]:
    try:
        yield
    except (Invalid, LimitExceeded) as error:
        raise type(error)(f"Nothing was imported, because of line {number}: {error}") from None


def read_records(file: Iterable[bytes]) -> Iterator[tuple[int, Input]]:
    """The file's records, each with its line number."""
    has_begun = has_ended = False
    number = 0
    for number, line in enumerate(file, 1):
        if not line.strip():
            continue
        with on_line(number):
            fields = _parse(line)
            if has_ended:
                raise Invalid("It comes after the export's end. Import each export by itself.")
            if not has_begun:
                _check_header(fields)
                has_begun = True
            elif (name := fields.pop("record", None)) == "end":
                has_ended = True
            elif isinstance(name, str) and name in RECORDS:
                yield number, RECORDS[name](**fields)
            else:
                raise Invalid(f"Must be one of {', '.join(RECORDS)} or end.", field="record")
    if not has_begun:
        raise Invalid("Nothing was imported: the file is empty.")
    if not has_ended:
        raise Invalid(f"Nothing was imported: the file is cut short after line {number}. Export it again.")


def _parse(line: bytes) -> dict[str, Any]:
    if line.startswith(_ZIP_SIGNATURE):
        raise Invalid("It begins a ZIP file. For a backup, use `teamlore restore`; otherwise unpack it.")
    try:
        fields = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Invalid("It is not UTF-8. Save the file as UTF-8.") from None
    except json.JSONDecodeError as error:
        raise Invalid(f"It is not JSON, or is cut short. {error.msg}: column {error.pos + 1}.") from None
    except (ValueError, RecursionError):
        raise Invalid("Its JSON has too long a number, or is nested too deeply.") from None
    if not isinstance(fields, dict):
        raise Invalid("It is not a JSON object.")
    return fields


def _check_header(fields: dict[str, Any]) -> None:
    if fields.get("format") != FORMAT or not isinstance(fields.get("version"), int):
        raise Invalid("The file does not begin as `teamlore export` writes it, or as mem0's `get_all` answers.")
    if fields["version"] > VERSION:
        raise Invalid(f"The file has version {fields['version']}, from a newer Teamlore. This one reads {VERSION}.")
