"""An end user is the person whom an agent serves. Their id is opaque, and is matched exactly."""

from typing import Annotated, Any

from django.db import models
from pydantic import AfterValidator

from apps.core import limits
from apps.core.inputs import Input
from apps.core.opaque_names import check_name

HEADER = "Teamlore-End-User"
#: In the `end_user` column, for a row that belongs to the team.
NOBODY = ""

EndUserId = Annotated[str, AfterValidator(check_name)]


class EndUserReference(Input):
    id: EndUserId


def end_user_field(help_text: str = "Whom it is private to. Blank for the team.") -> "models.CharField[Any, str]":
    return models.CharField(
        max_length=limits.NAME_CHARACTERS, blank=True, default=NOBODY, db_default=NOBODY, help_text=help_text
    )
