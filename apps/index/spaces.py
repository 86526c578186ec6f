"""Which model's vectors a team reads and writes."""

from typing import Any

from apps.core.database import fetch, lock
from apps.index.models import Space
from apps.providers.embedders import configured_model, configured_recipe


def as_configured() -> dict[str, Any]:
    """The fields of a space that follows the settings."""
    return {"model": configured_model(), "recipe": configured_recipe().non_default_fields}


def lock_spaces(team_id: int, *, shared: bool) -> None:
    """Writers share this lock and a change of model takes it alone, so no memory slips between two spaces."""
    lock("spaces", team_id, shared=shared)


def spaces_to_write(team_id: int) -> list[Space]:
    """The active space and, during a change of model, the one being filled."""
    lock_spaces(team_id, shared=True)
    spaces = Space.objects.filter(team_id=team_id)
    return list(spaces) or [spaces.get_or_create(team_id=team_id, is_active=True, **as_configured())[0]]


def active_space(team_id: int) -> Space | None:
    rows = fetch("SELECT id, model, recipe, dimensions FROM index_space WHERE team_id = %s AND is_active", [team_id])
    for pk, model, recipe, dimensions in rows:
        return Space(pk=pk, team_id=team_id, model=model, recipe=recipe, dimensions=dimensions, is_active=True)
    return None
