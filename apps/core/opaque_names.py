"""Names that a caller chooses and the server only matches, exactly: an end user's id, and a project's name."""

import re
from urllib.parse import unquote

from apps.core import limits
from apps.core.errors import Invalid
from apps.core.text import UNSTORABLE

_PERCENT_ENCODED = re.compile(r"(?:[ -$&-~]|%[0-9a-fA-F]{2})*")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def check_name(name: str) -> str:
    if not name.strip():
        raise ValueError("Must not be blank. To name none, leave it out.")
    if name != name.strip():
        raise ValueError("Begins or ends with a space. Remove it.")
    if len(name) > limits.NAME_CHARACTERS:
        raise ValueError(f"Has {len(name):,} characters; the limit is {limits.NAME_CHARACTERS}. Use a shorter id.")
    if _CONTROL.search(name) or UNSTORABLE.search(name):
        raise ValueError("Holds a control character or half a surrogate pair. Remove it.")
    return name


def from_header(header: str, value: str) -> str:
    try:
        if not _PERCENT_ENCODED.fullmatch(value):
            raise UnicodeError
        return check_name(unquote(value, errors="strict"))
    except UnicodeError:
        raise Invalid(f"The header {header} must be UTF-8, percent-encoded.") from None
    except ValueError as fault:
        raise Invalid(f"The header {header} cannot be used. {fault}") from None
