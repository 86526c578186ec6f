"""From what an identity provider says of a person to their account, teams and roles."""

import logging
import re
from collections.abc import Mapping
from itertools import count
from typing import Annotated

from django.contrib.auth.models import User
from django.db import transaction

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write, lock
from apps.core.errors import Forbidden, NotFound
from apps.core.inputs import Input, refuse_outer_spaces, text
from apps.teams import audit
from apps.teams.members import join
from apps.teams.models import GroupGrant, Identity

logger = logging.getLogger(__name__)

_Claim = Annotated[str, text(limits.SOURCE_CHARACTERS)]
_USERNAME_CHARACTERS = 100


class GroupReference(Input):
    group: _Claim


class GroupRole(GroupReference):
    role: Role


class Person(Input):
    """What the identity provider says of someone who has logged in there."""

    issuer: _Claim
    subject: _Claim
    #: Only a suggestion for a new account's name.
    name: str
    groups: list[_Claim]


def list_grants() -> list[GroupGrant]:
    return list(GroupGrant.objects.select_related("team").order_by("team__name", "group"))


@atomic_write
def grant(actor: Actor, wanted: GroupRole) -> GroupGrant:
    actor.require_whole_team(Role.ADMIN, "give groups a role")
    refuse_outer_spaces(wanted.group, "group")
    audit.record(actor, "team.group_granted", [actor.team_id], group=wanted.group, role=wanted.role)
    return GroupGrant.objects.update_or_create({"role": wanted.role}, team_id=actor.team_id, group=wanted.group)[0]


@atomic_write
def revoke(actor: Actor, reference: GroupReference) -> None:
    actor.require_whole_team(Role.ADMIN, "take a group's role away")
    if not GroupGrant.objects.filter(team_id=actor.team_id, group=reference.group).delete()[0]:
        raise NotFound("This group has no role in the team.", field="group")
    audit.record(actor, "team.group_revoked", [actor.team_id], group=reference.group)


def sign_on(person: Person) -> User:
    """Give a person the teams and roles of their groups. One who is turned away still loses their old teams."""
    grants = GroupGrant.objects.filter(group__in=person.groups)
    lowest_first = sorted(grants, key=lambda each: Role.values.index(each.role))
    roles = {each.team_id: Role(each.role) for each in lowest_first}
    with transaction.atomic():
        lock("sign-on")  # Two first logins at once could pick one name.
        user = User.objects.filter(identity__issuer=person.issuer, identity__subject=person.subject).first()
        if user is None and roles:
            user = _create_account(person)
        if user:
            _apply(user, roles)
    if not (user and roles):
        logger.warning("Turned away the subject %r, whose groups have no role: %r", person.subject, person.groups)
        raise Forbidden("None of your groups has access to Teamlore. Ask whoever runs it to grant one a role.")
    if not user.is_active:
        raise Forbidden("Your account has been turned off here.")
    return user


def _create_account(person: Person) -> User:
    wanted = re.sub(r"[^\w.@+-]+", "-", User.normalize_username(person.name))[:_USERNAME_CHARACTERS] or "user"
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    user = User.objects.create_user(next(name for name in names if not User.objects.filter(username__iexact=name)))
    Identity.objects.create(user=user, issuer=person.issuer, subject=person.subject)
    return user


def _apply(user: User, roles: Mapping[int, Role]) -> None:
    """The provider's word holds even for a team's last admin."""
    memberships = {each.team_id: each for each in user.memberships.all()}
    for team_id in sorted(memberships.keys() | roles.keys()):
        actor = Actor.system(team_id, "single_sign_on")
        membership, role = memberships.get(team_id), roles.get(team_id)
        if membership is None:
            join(actor, user, roles[team_id])
        elif role is None:
            audit.record(actor, "member.removed", [user.username], role=membership.role)
            membership.delete()
        elif role != membership.role:
            audit.record(actor, "member.changed", [user.username], role=role, was={"role": membership.role})
            membership.role = role
            membership.save(update_fields=["role"])
