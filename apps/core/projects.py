"""A project is a body of work, usually one repository. It decides what is relevant, and is no boundary of trust."""

from typing import Annotated, Any

from django.db import models
from pydantic import AfterValidator

from apps.core import limits
from apps.core.inputs import Input
from apps.core.opaque_names import check_name

HEADER = "Teamlore-Project"
#: In the `project` column, for a row that belongs to no project, and so is read in every one.
TEAM_WIDE = ""

ProjectName = Annotated[str, AfterValidator(check_name)]
ProjectOrTeamWide = Annotated[str, AfterValidator(lambda name: name and check_name(name))]


class ProjectReference(Input):
    project: ProjectName


def digest_suffix(end_user: str, project: str) -> list[str]:
    """The end user and project as the last parts of a digest.

    Trailing blanks are dropped, so older digests still match.
    """
    return [end_user, project] if project else [end_user] if end_user else []


def project_field(help_text: str = "Blank for what is team-wide.") -> "models.CharField[Any, str]":
    return models.CharField(
        max_length=limits.NAME_CHARACTERS, blank=True, default=TEAM_WIDE, db_default=TEAM_WIDE, help_text=help_text
    )
