"""The project that a page is filtered by, and the one that a form writes to."""

from django.http import QueryDict

from apps.core.actor import Actor
from apps.core.projects import TEAM_WIDE, ProjectReference


def project_filter_in(query: QueryDict) -> str | None:
    """None for every project. The choice "team-wide" is sent as a space, which is no project's name."""
    return query.get("project", "").strip() if query.get("project") else None


def in_chosen_project(actor: Actor, form: QueryDict) -> Actor:
    name = form.get("project", "").strip()
    return actor.working_in(ProjectReference(project=name).project if name else TEAM_WIDE)


def where_told(project: str) -> str:
    return f"in the project {project}" if project else "team-wide"
