"""From what an identity provider says of a person to their account, teams and roles."""

import logging
import re
from collections.abc import Mapping
from itertools import count
from typing import Annotated, Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write, lock
from apps.core.errors import Forbidden, Invalid, NotFound
from apps.core.inputs import Input, refuse_outer_spaces, text
from apps.teams import audit
from apps.teams.members import join, leave
from apps.teams.models import GroupGrant, GroupKind, Identity

logger = logging.getLogger(__name__)

_Claim = Annotated[str, text(limits.SOURCE_CHARACTERS)]
_USERNAME_CHARACTERS = 100
_NO_GROUPS = (
    "The identity provider did not say which groups you are in, so you were not logged in and nothing was changed."
    " Ask whoever runs Teamlore to check that you are in a group, and that TEAMLORE_OIDC_GROUPS_CLAIM names its claim."
)
_TOO_MANY_GROUPS = (
    "You are in too many groups for the identity provider to list, so you were not logged in and nothing was changed."
    " Ask whoever runs Teamlore to use app roles in place of groups."
)


class _Form(NamedTuple):
    pattern: str
    example: str


_DOMAIN = r"[\w-]+(\.[\w-]+)+"
_FORMS = {
    GroupKind.DOMAIN: _Form(_DOMAIN, "example.com"),
    GroupKind.EMAIL: _Form(rf"[^@\s*]+@{_DOMAIN}", "name@example.com"),
}


class GroupReference(Input):
    group: _Claim
    kind: GroupKind = GroupKind.GROUP


class GroupRole(GroupReference):
    role: Role


class Person(Input):
    """What the identity provider says of someone who has logged in there."""

    issuer: _Claim
    subject: _Claim
    #: Only a suggestion for a new account's name.
    name: str
    #: None where the provider left the claim out, which does not say that they are in no group.
    groups: list[_Claim] | None
    has_too_many_groups: bool = False
    #: Each is blank unless the provider vouches for it.
    email: str = ""
    domain: str = ""


def list_grants() -> list[GroupGrant]:
    return list(GroupGrant.objects.select_related("team").order_by("team__name", "group"))


def kinds_granted() -> set[GroupKind]:
    return {GroupKind(kind) for kind in GroupGrant.objects.values_list("kind", flat=True).distinct()}


@atomic_write
def grant(actor: Actor, wanted: GroupRole) -> GroupGrant:
    actor.require_whole_team(Role.ADMIN, "give groups a role")
    refuse_outer_spaces(wanted.group, "group")
    if wanted.kind in _FORMS and not re.fullmatch(_FORMS[wanted.kind].pattern, wanted.group):
        raise Invalid(f"Must look like {_FORMS[wanted.kind].example}.", field=wanted.kind.value)
    named = _as_stored(wanted)
    audit.record(actor, "team.group_granted", [actor.team_id], **named, role=wanted.role)
    return GroupGrant.objects.update_or_create({"role": wanted.role}, team_id=actor.team_id, **named)[0]


@atomic_write
def revoke(actor: Actor, reference: GroupReference) -> None:
    actor.require_whole_team(Role.ADMIN, "take a group's role away")
    named = _as_stored(reference)
    if not GroupGrant.objects.filter(team_id=actor.team_id, **named).delete()[0]:
        raise NotFound(f"This {reference.kind} has no role in the team. Check its kind too.", field="group")
    audit.record(actor, "team.group_revoked", [actor.team_id], **named)


def _as_stored(reference: GroupReference) -> dict[str, Any]:
    """A group's name is matched exactly, but the case of an address or a domain does not count."""
    is_group = reference.kind == GroupKind.GROUP
    return {"kind": reference.kind, "group": reference.group if is_group else _lowered(reference.group)}


def _lowered(address: str) -> str:
    """Only ASCII letters change. `str.lower` would turn the Kelvin sign into k, and one address into another."""
    return address.encode().lower().decode()


def sign_on(person: Person) -> User:
    """Give a person the teams and roles of their groups. One who is turned away still loses their old teams."""
    if person.groups is None and GroupKind.GROUP in kinds_granted():
        raise Forbidden(_TOO_MANY_GROUPS if person.has_too_many_groups else _NO_GROUPS)
    grants = GroupGrant.objects.filter(
        Q(kind=GroupKind.GROUP, group__in=person.groups or [])
        | Q(kind=GroupKind.DOMAIN, group=_lowered(person.domain))
        | Q(kind=GroupKind.EMAIL, group=_lowered(person.email))
    )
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
        said = person.model_dump(include={"groups", "email", "domain"})
        logger.warning("Turned away the subject %r, since none of these has a role: %r", person.subject, said)
        raise Forbidden(
            "None of your groups has access to Teamlore, nor has a verified address of yours."
            " Ask whoever runs it to grant you a role."
        )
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
    """Set the person's teams and roles. This applies even if it removes a team's last admin."""
    memberships = {each.team_id: each for each in user.memberships.all()}
    for team_id in sorted(memberships.keys() | roles.keys()):
        actor = Actor.system(team_id, "single_sign_on")
        membership, role = memberships.get(team_id), roles.get(team_id)
        if membership is None:
            join(actor, user, roles[team_id])
        elif role is None:
            leave(actor, membership)
        elif role != membership.role:
            audit.record(actor, "member.changed", [user.username], role=role, was={"role": membership.role})
            membership.role = role
            membership.save(update_fields=["role"])
