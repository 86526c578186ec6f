"""Public ids: UUIDv7, which sort by creation and tell nothing of how much others have written."""

import hashlib
import json
import re
from uuid import UUID

from uuid_utils.compat import uuid7

REF_DIGITS = 8
ID_OF_NO_ROW = UUID(int=0)
_REF = re.compile(rf"[0-9a-f]{{{REF_DIGITS}}}")


def new_id() -> UUID:
    return uuid7()


def parse_id(value: object) -> UUID:
    """A malformed id becomes one that no row has, so it answers like any other missing id."""
    try:
        return UUID(str(value))
    except ValueError:
        return ID_OF_NO_ROW


def parse_id_or_ref(value: object) -> UUID | str:
    """A ref stays text, since which id it stands for depends on who asks."""
    ref = str(value).lower()
    return ref if _REF.fullmatch(ref) else parse_id(value)


def ref_of(id: UUID) -> str:
    """A short id, which an agent can copy from a prompt: the last digits, which are the random ones."""
    return id.hex[-REF_DIGITS:]


def digest_of(*parts: object) -> UUID:
    """The same id for the same JSON values."""
    return UUID(bytes=hashlib.blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=16).digest())
