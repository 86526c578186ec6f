"""The server's teams. Only its operator and a superuser see across them, by the command line and the admin."""

from django.db import IntegrityError

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Conflict
from apps.core.inputs import Input, Name, refuse_outer_spaces
from apps.teams import audit
from apps.teams.models import Policy, Team

#: Teams from before 0.3.0 keep no recalls at first, since nobody in them has agreed to having their tasks stored.
_RECALL_DAYS_OF_A_NEW_TEAM = 30


class TeamName(Input):
    name: Name


def list_teams() -> list[Team]:
    return list(Team.objects.order_by("name"))


@atomic_write
def create_team(new: TeamName) -> Team:
    return _with_first_policy(_save_as(Team(), new.name))


@atomic_write
def ensure_team(name: str) -> Team:
    team, is_new = Team.objects.get_or_create(name=name)
    return _with_first_policy(team) if is_new else team


def _with_first_policy(team: Team) -> Team:
    Policy.objects.create(team=team, recall_days=_RECALL_DAYS_OF_A_NEW_TEAM)
    return team


@atomic_write
def rename_team(actor: Actor, new: TeamName) -> Team:
    """Tokens, addresses and groups refer to the team's id, so they keep working."""
    actor.require_whole_team(Role.ADMIN, "rename the team")
    team = Team.objects.get(pk=actor.team_id)
    if team.name != new.name:
        audit.record(actor, "team.renamed", [team.pk], name=new.name, was={"name": team.name})
    return _save_as(team, new.name)


def _save_as(team: Team, name: str) -> Team:
    refuse_outer_spaces(name, "name")
    team.name = name
    if namesake := Team.objects.filter(name__iexact=name).exclude(pk=team.pk).first():
        raise Conflict(f"There is a team named {namesake.name!r} already.", field="name")
    try:
        team.save()
    except IntegrityError:
        raise Conflict("A team of this name has just been made.", field="name") from None
    return team
