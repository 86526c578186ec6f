"""Public ids: UUIDv7, which sort by creation and tell nothing of how much others have written."""

import hashlib
import json
from uuid import UUID

from uuid_utils.compat import uuid7

_ID_OF_NO_ROW = UUID(int=0)


def new_id() -> UUID:
    return uuid7()


def parse_id(value: object) -> UUID:
    """A malformed id becomes one that no row has, so it answers like any other missing id."""
    try:
        return UUID(str(value))
    except ValueError:
        return _ID_OF_NO_ROW


def digest_of(*parts: object) -> UUID:
    """The same id for the same JSON values."""
    return UUID(bytes=hashlib.blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=16).digest())
