"""From a person who has logged in to the actor that they are in each team."""

from django.contrib.auth.models import User

from apps.core.actor import Actor, Role
from apps.core.scope import Scope
from apps.teams.models import Membership, Team


def actors_of(user: User) -> dict[Team, Actor]:
    memberships = Membership.objects.filter(user=user).select_related("team").order_by("team__name")
    return {each.team: _as_actor(user, each.team, Role(each.role)) for each in memberships}


def staff_actors_of(user: User) -> dict[Team, Actor]:
    """In the Django admin, a superuser is an admin of every team."""
    if user.is_superuser:
        return {team: _as_actor(user, team, Role.ADMIN) for team in Team.objects.order_by("name")}
    return actors_of(user)


def _as_actor(user: User, team: Team, role: Role) -> Actor:
    return Actor(Scope(team.pk), role, f"user:{user.username}")
