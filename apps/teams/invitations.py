"""Links that let a colleague join a team or choose a new password, so that no admin has to know theirs."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Conflict, Forbidden, NotFound
from apps.core.inputs import Id, Input, Name
from apps.teams import audit, members
from apps.teams.logins import actors_of
from apps.teams.models import Invitation, Membership
from apps.teams.passwordless import require_passwords
from apps.teams.tokens import hash_secret

INVITATION_LASTS, RESET_LASTS = timedelta(days=7), timedelta(days=1)


class InvitationReference(Input):
    id: Id


class Link(Input):
    code: Name


class Acceptance(Link):
    #: Left out for a reset, or to keep the name that the admin proposed.
    username: Name | None = None
    password: Name


@dataclass(frozen=True)
class IssuedLink:
    invitation: Invitation
    #: Shown once.
    code: str


@atomic_write
def invite(actor: Actor, issuer: User, member: members.MemberRole) -> IssuedLink:
    actor.require_whole_team(Role.ADMIN, "invite members")
    require_passwords()
    if Membership.objects.filter(team_id=actor.team_id, user__username=member.username).exists():
        raise Conflict(f"{member.username} is in the team already.", field="username")
    audit.record(actor, "member.invited", [member.username], role=member.role)
    return _issue(actor, issuer, member.username, INVITATION_LASTS, role=member.role)


@atomic_write
def offer_reset(actor: Actor, issuer: User, member: members.MemberReference) -> IssuedLink:
    actor.require_whole_team(Role.ADMIN, "reset passwords")
    membership = members.membership_of(actor, member)
    require_passwords(membership.user)
    _require_reach(issuer, membership.user)
    audit.record(actor, "member.offered_reset", [member.username])
    return _issue(actor, issuer, member.username, RESET_LASTS, role=membership.role, user=membership.user)


def list_invitations(actor: Actor) -> dict[Invitation, bool]:
    """The links that have been neither used nor withdrawn and have not expired, and whether each would work."""
    actor.require_whole_team(Role.ADMIN, "list invitations")
    invitations = list(_open().filter(team_id=actor.team_id).order_by("created_at"))
    working = _still_work(invitations)
    return {each: each in working for each in invitations}


@atomic_write
def withdraw(actor: Actor, reference: InvitationReference) -> Invitation:
    actor.require_whole_team(Role.ADMIN, "withdraw invitations")
    invitation = Invitation.objects.filter(team_id=actor.team_id, pk=reference.id).first()
    if invitation is None:
        raise NotFound("This link has been used or withdrawn already.")
    invitation.delete()
    audit.record(actor, "member.link_withdrawn", [invitation.username])
    return invitation


def read_link(link: Link) -> Invitation:
    invitation = _open().select_related("team", "user", "issuer").filter(digest=hash_secret(link.code)).first()
    if invitation is None:
        raise NotFound("This link has been used, withdrawn or has expired. Ask an admin for another.")
    require_passwords(invitation.user)
    return invitation


@atomic_write
def accept(acceptance: Acceptance) -> User:
    """Use a link to make a new account, or to set a new password."""
    invitation, admin = _spend(acceptance)
    if invitation.user is None:
        username = acceptance.username or invitation.username
        new = members.NewUser(username=username, role=invitation.role, password=acceptance.password)
        return members.create_user(admin, new).user
    _require_reach(invitation.issuer, invitation.user)
    members.set_password(invitation.user, acceptance.password)
    owner = actors_of(invitation.user)[invitation.team]
    audit.record(owner, "member.password_reset", [invitation.user.username], link_from=admin.name)
    return invitation.user


@atomic_write
def accept_as(user: User, link: Link) -> None:
    """Use a link to join the team with the account that is logged in."""
    invitation, admin = _spend(link)
    if invitation.user or user.memberships.filter(team=invitation.team).exists():
        raise Conflict(f"This link is meant for {invitation.username}, and you are in the team already.")
    if hasattr(user, "identity"):
        raise Forbidden("Your teams come from your groups at the identity provider. Ask to be put in one of those.")
    members.join(admin, user, Role(invitation.role))


def _open() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def _issue(actor: Actor, issuer: User, username: str, lasts: timedelta, **fields: object) -> IssuedLink:
    """A new link replaces any earlier one for the same name."""
    code, whose = secrets.token_hex(24), {"team_id": actor.team_id, "username": username}
    Invitation.objects.filter(**whose).delete()
    until = timezone.now() + lasts
    invitation = Invitation.objects.create(**whose, **fields, issuer=issuer, digest=hash_secret(code), expires_at=until)
    return IssuedLink(invitation, code)


def _spend(link: Link) -> tuple[Invitation, Actor]:
    """Use up the link. It acts for the admin who issued it, so it can do only what that admin may still do."""
    invitation = read_link(link)
    was_still_there, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not (was_still_there and _still_work([invitation])):
        raise NotFound("This link no longer works. Ask an admin for another.")
    return invitation, actors_of(invitation.issuer)[invitation.team]


def _still_work(invitations: list[Invitation]) -> list[Invitation]:
    """A link works only while its issuer is an admin, and a reset only while its user is a member."""
    members = Membership.objects.filter(team__in=[each.team_id for each in invitations], user__is_active=True)
    roles = {(member.team_id, member.user_id): member.role for member in members}
    by_admins = [each for each in invitations if roles.get((each.team_id, each.issuer_id)) == Role.ADMIN]
    return [each for each in by_admins if each.user_id is None or (each.team_id, each.user_id) in roles]


def _require_reach(issuer: User, user: User) -> None:
    """Require every right that the user has, since whoever holds a reset link becomes that user."""
    administered = issuer.memberships.filter(role=Role.ADMIN).values("team")
    has_more = user.is_superuser or user.is_staff > issuer.is_staff or user.memberships.exclude(team__in=administered)
    if has_more and not issuer.is_superuser:
        raise Forbidden(
            f"{user.username} has rights beyond your teams."
            f" On the server, `teamlore manage changepassword {user.username}` resets their password."
        )
