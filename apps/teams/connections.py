"""Assistants that people have connected with their own login. `apps.oauth` speaks the protocol."""

from dataclasses import dataclass, replace
from typing import Annotated
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import QuerySet
from pydantic import Field

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.end_users import NOBODY
from apps.core.errors import Forbidden, NotFound, Unauthenticated
from apps.core.inputs import Input
from apps.teams import audit, tokens
from apps.teams.logins import actors_of
from apps.teams.models import Connection, Membership, Token

_CLIENT_NAME_CHARACTERS = 60
_LARGEST_ID = 2**63 - 1


class Consent(Input):
    """What a person chooses on the consent page."""

    team: Annotated[int, Field(gt=0, le=_LARGEST_ID)]
    may_propose: bool = False
    is_private: bool = False


@dataclass(frozen=True)
class Client:
    id: str
    #: As the client gave it.
    claimed_name: str
    redirect_host: str

    @property
    def name(self) -> str:
        """One short line, since it signs the client's writes."""
        words = "".join(each if each.isprintable() else " " for each in self.claimed_name).split()
        return (" ".join(words) or self.redirect_host)[:_CLIENT_NAME_CHARACTERS].strip()


def consenting_actor(consent: Consent, user: User) -> Actor:
    """The person as an actor in the team that they chose.

    It is refused if they lack the rights that they would grant.
    """
    member = next((actor for team, actor in actors_of(user).items() if team.pk == consent.team), None)
    if member is None or not user.is_active:
        raise NotFound("You are not in this team.", field="team")
    if consent.may_propose and not member.has(Role.AGENT):
        raise Forbidden("You may only read in this team, so an assistant of yours cannot propose. Choose to only read.")
    return member


@atomic_write
def connect(user: User, consent: Consent, client: Client, *, family: UUID, code: str) -> Connection:
    # The lock makes a removal of the person either wait and then end this connection too, or be seen here.
    list(Membership.objects.filter(user=user, team_id=consent.team).select_for_update(no_key=True))
    member = consenting_actor(consent, user)
    token = Token.objects.create(
        team_id=member.team_id,
        prefix=tokens.new_prefix(),
        name=client.name,
        role=Role.AGENT if consent.may_propose else Role.READER,
        end_user=_end_user_of(user) if consent.is_private else NOBODY,
        created_by=member.name,
        maker=user,
    )
    _record(member, "connection.made", token, role=token.role, redirect_host=client.redirect_host)
    return Connection.objects.create(
        token=token,
        client_id=client.id,
        redirect_host=client.redirect_host,
        family=family,
        code_digest=tokens.hash_secret(code),
        password_digest=_password_digest(user),
    )


def _end_user_of(user: User) -> str:
    """The end user who owns a person's private memories.

    The account's number keeps them from a later user of that name.
    """
    earlier = Token.objects.filter(maker=user, connection__isnull=False).exclude(end_user=NOBODY).first()
    return earlier.end_user if earlier else f"member:{user.pk}:{user.username}"


def open_connections() -> QuerySet[Connection]:
    return Connection.objects.filter(token__revoked_at=None).select_related("token__maker")


def role_now(connection: Connection) -> Role | None:
    """No more than was consented to, or than its person has today.

    None once the person has left the team or been turned off. A new password ends it too, as it ends their logins.
    """
    token, person = connection.token, connection.token.maker
    if token.revoked_at or not (person and person.is_active) or connection.password_digest != _password_digest(person):
        return None
    membership = next((each for each in person.memberships.all() if each.team_id == token.team_id), None)
    if membership is None:
        return None
    return Role.READER if membership.role == Role.READER else Role(token.role)


def _password_digest(user: User) -> str:
    return tokens.hash_secret(user.password)


def actor_behind(connection: Connection, *, may_propose: bool) -> Actor:
    """`may_propose` says whether its access token was issued for that."""
    if (role := role_now(connection)) is None:
        raise Unauthenticated("The person behind this connection has changed their password, or has lost the team.")
    actor = tokens.actor_with(connection.token.prefix)
    return replace(actor, name=str(connection), role=role if may_propose else Role.READER)


def list_connections(actor: Actor, user: User) -> list[Connection]:
    """A person's own or, for an admin, all of the team's. The latest come first."""
    return list(_reachable(actor, user).prefetch_related("token__maker__memberships").order_by("-token__created_at"))


@atomic_write
def end_connection(actor: Actor, user: User, reference: tokens.TokenReference) -> Connection:
    connection = _reachable(actor, user).filter(token__prefix=reference.id).first()
    if connection is None:
        raise NotFound("No connection that you may end has this id.", field="id")
    _end(actor, connection, f"{actor.name} ended it")
    return connection


@atomic_write
def end_connections_of(actor: Actor, user: User) -> None:
    """For a person who loses the actor's team."""
    for connection in open_connections().filter(token__team_id=actor.team_id, token__maker=user):
        _end(actor, connection, "its person lost the team")


@atomic_write
def end_unasked(connections: QuerySet[Connection], cause: str) -> None:
    for connection in connections:
        _end(Actor.system(connection.token.team_id, "oauth"), connection, cause)


def _reachable(actor: Actor, user: User) -> QuerySet[Connection]:
    connections = Connection.objects.filter(token__team_id=actor.team_id).select_related("token__maker")
    return connections if actor.has(Role.ADMIN) else connections.filter(token__maker=user)


def _end(actor: Actor, connection: Connection, cause: str) -> None:
    if tokens.withdraw(connection.token):
        Connection.objects.filter(pk=connection.pk).update(ended_because=cause)
        _record(actor, "connection.ended", connection.token, cause=cause)


def _record(actor: Actor, action: str, token: Token, **details: object) -> None:
    # A private connection's entries are filed as its end user's, so that they are erased with them.
    recorder = replace(actor, scope=actor.scope.for_end_user(token.end_user))
    audit.record(recorder, action, [token.prefix], client=token.name, person=token.created_by, **details)
