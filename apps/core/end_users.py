"""An end user is the person whom an agent serves. Their id is opaque, and is matched exactly."""

import re
from typing import Annotated, Any
from urllib.parse import unquote

from django.db import models
from pydantic import AfterValidator

from apps.core import limits
from apps.core.errors import Invalid
from apps.core.inputs import Input
from apps.core.text import UNSTORABLE

HEADER = "Teamlore-End-User"
#: In the `end_user` column, for a row that belongs to the team.
NOBODY = ""

_PERCENT_ENCODED = re.compile(r"(?:[ -$&-~]|%[0-9a-fA-F]{2})*")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def _check(end_user: str) -> str:
    if not end_user.strip():
        raise ValueError("Must not be blank. To act for the team, leave it out.")
    if end_user != end_user.strip():
        raise ValueError("Begins or ends with a space. Remove it.")
    if len(end_user) > limits.NAME_CHARACTERS:
        raise ValueError(f"Has {len(end_user):,} characters; the limit is {limits.NAME_CHARACTERS}. Use a shorter id.")
    if _CONTROL.search(end_user) or UNSTORABLE.search(end_user):
        raise ValueError("Holds a control character or half a surrogate pair. Remove it.")
    return end_user


EndUserId = Annotated[str, AfterValidator(_check)]


class EndUserReference(Input):
    id: EndUserId


def from_header(value: str) -> str:
    try:
        if not _PERCENT_ENCODED.fullmatch(value):
            raise UnicodeError
        return _check(unquote(value, errors="strict"))
    except UnicodeError:
        raise Invalid(f"The header {HEADER} must be UTF-8, percent-encoded.") from None
    except ValueError as fault:
        raise Invalid(f"The header {HEADER} is no good id. {fault}") from None


def end_user_field(help_text: str = "Whom it is private to. Blank for the team.") -> "models.CharField[Any, str]":
    return models.CharField(
        max_length=limits.NAME_CHARACTERS, blank=True, default=NOBODY, db_default=NOBODY, help_text=help_text
    )
