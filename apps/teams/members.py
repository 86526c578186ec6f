"""Teams and the people in them."""

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write, lock
from apps.core.errors import Conflict, Forbidden, Invalid, NotFound
from apps.core.inputs import Input, Name
from apps.teams import audit
from apps.teams.models import Membership, Team

_OPERATOR = "operator"


class TeamReference(Input):
    team: Name


class MemberReference(Input):
    username: Name


class MemberRole(MemberReference):
    role: Role


class NewUser(MemberRole):
    password: Name
    #: May open the Django admin, for their own teams.
    staff: bool = False
    superuser: bool = False


def operator_of(reference: TeamReference, *, create: bool = False) -> Actor:
    """The actor for whoever runs commands on the server itself."""
    teams, name = Team.objects, reference.team
    team = teams.get_or_create(name=name)[0] if create else teams.filter(name=name).first()
    if team is None:
        raise NotFound(f"There is no team named {name!r}.")
    return Actor.system(team.pk, _OPERATOR)


def team_of(actor: Actor) -> Team:
    return Team.objects.get(pk=actor.team_id)


@atomic_write
def create_user(actor: Actor, new: NewUser) -> Membership:
    actor.require_whole_team(Role.ADMIN, "create users")
    if new.superuser or new.staff:
        _require_operator(actor, "make a superuser or staff")
    user = User(username=new.username, is_superuser=new.superuser, is_staff=new.superuser or new.staff)
    user.set_password(new.password)
    if User.objects.filter(username=new.username).exists():
        raise Conflict(f"{new.username!r} is taken. Pick another name, or add that user to the team.", field="username")
    try:
        user.full_clean()
        validate_password(new.password, user)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages)) from None
    user.save()
    return _join(actor, user, new.role)


@atomic_write
def add_member(actor: Actor, member: MemberRole) -> Membership:
    """Users span teams, so only the operator may look one up by name."""
    _require_operator(actor, "add an existing user")
    user = User.objects.filter(username=member.username).first()
    if user is None:
        raise NotFound(f"There is no user named {member.username!r}.")
    if user.memberships.filter(team_id=actor.team_id).exists():
        return change_role(actor, member)
    return _join(actor, user, member.role)


def list_members(actor: Actor) -> list[Membership]:
    actor.require_whole_team(Role.ADMIN, "list members")
    return list(Membership.objects.filter(team_id=actor.team_id).select_related("user").order_by("user__username"))


@atomic_write
def change_role(actor: Actor, member: MemberRole) -> Membership:
    membership = _membership_to_change(actor, member, stays_admin=member.role == Role.ADMIN)
    membership.role = member.role
    membership.save(update_fields=["role"])
    audit.record(actor, "member.changed", [member.username], role=member.role)
    return membership


@atomic_write
def remove_member(actor: Actor, member: MemberReference) -> int:
    _membership_to_change(actor, member, stays_admin=False).delete()
    audit.record(actor, "member.removed", [member.username])
    return 1


def _join(actor: Actor, user: User, role: Role) -> Membership:
    audit.record(actor, "member.added", [user.username], role=role)
    return Membership.objects.create(team_id=actor.team_id, user=user, role=role)


def _membership_to_change(actor: Actor, member: MemberReference, *, stays_admin: bool) -> Membership:
    actor.require_whole_team(Role.ADMIN, "change members")
    lock("members", actor.team_id)  # Two admins could otherwise remove each other at once.
    members = Membership.objects.filter(team_id=actor.team_id).select_related("user")
    membership = members.filter(user__username=member.username).first()
    if membership is None:
        raise NotFound("The team has no member of this name.", field="username")
    if membership.role == Role.ADMIN and not stays_admin and members.filter(role=Role.ADMIN).count() == 1:
        raise Conflict("This is the team's last admin. Make another member an admin first.")
    return membership


def _require_operator(actor: Actor, action: str) -> None:
    if actor != Actor.system(actor.team_id, _OPERATOR):
        raise Forbidden(f"Only `teamlore user`, on the server, can {action}.")
