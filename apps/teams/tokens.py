"""Bearer tokens: a public prefix that finds the row, and a secret of which only a hash is kept."""

import hashlib
import re
import secrets
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from apps.core import end_users, projects
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write, fetch, lock_rows
from apps.core.end_users import NOBODY, EndUserId
from apps.core.errors import Invalid, NotFound, Unauthenticated
from apps.core.inputs import Input, Moment, Name, OptionalName, Tags
from apps.core.opaque_names import from_header
from apps.core.scope import Scope
from apps.teams import audit
from apps.teams.agents import ensure_agent
from apps.teams.credentials import screened
from apps.teams.models import DEFAULT_TIME_ZONE, Token, Writer
from apps.teams.rates import spend_request

_HEADER = re.compile(r"(?i:bearer) +(?P<secret>tl_(?P<prefix>[0-9a-f]{12})_[0-9a-f]{48}) *")
TOKEN_REVOKED = "The token that asked for this was revoked before a worker had finished it."
_LAST_USE_PRECISION = timedelta(minutes=1)

# Runs before every call, where building the same query through the ORM costs five times as much.
_LOOKUP = f"""
    SELECT token.digest, token.expires_at, token.revoked_at, token.last_used_at,
           token.team_id, token.end_user, token.reviewed_only,
           token.role, token.allowed_tags, agent.name, agent.allowed_tags,
           coalesce(policy.time_zone, '{DEFAULT_TIME_ZONE}')
    FROM teams_token token
    LEFT JOIN teams_agent agent ON agent.id = token.agent_id
    LEFT JOIN teams_policy policy ON policy.team_id = token.team_id
    WHERE token.prefix = %s
"""


class _Found(NamedTuple):
    digest: str
    expires_at: datetime | None
    revoked_at: datetime | None
    last_used_at: datetime | None
    team_id: int
    end_user: str
    reviewed_only: bool
    role: str
    tags: list[str] | None
    agent: str | None
    agents_tags: list[str] | None
    time_zone: str


class NewToken(Input):
    role: Role
    name: OptionalName = ""
    agent_id: Name | None = None
    end_user_id: EndUserId | None = None
    reviewed_only: bool = False
    #: None or empty means every tag.
    tags: Tags | None = None
    expires_at: Moment | None = None


class TokenReference(Input):
    id: Name


@dataclass(frozen=True)
class IssuedToken:
    token: Token
    #: Shown once.
    secret: str


@atomic_write
def create_token(actor: Actor, new: NewToken) -> IssuedToken:
    actor.require_whole_team(Role.ADMIN, "create tokens")
    if new.expires_at and new.expires_at <= timezone.now():
        raise Invalid("Must be in the future.", field="expires_at")
    prefix = new_prefix()
    secret = f"tl_{prefix}_{secrets.token_hex(24)}"
    token = Token.objects.create(
        team_id=actor.team_id,
        prefix=prefix,
        digest=hash_secret(secret),
        name=screened(actor.team_id, new.name, "name"),
        role=new.role,
        agent=ensure_agent(actor, new.agent_id) if new.agent_id else None,
        allowed_tags=new.tags or None,
        end_user=new.end_user_id or NOBODY,
        reviewed_only=new.reviewed_only,
        created_by=actor.name,
        maker=_person_behind(actor),
        expires_at=new.expires_at,
    )
    scope = new.model_dump(mode="json", include={"end_user_id", "reviewed_only", "expires_at"}, exclude_defaults=True)
    # An entry that names an end user is filed as theirs, so that it is erased with them.
    recorder = replace(actor, scope=actor.scope.for_end_user(token.end_user))
    audit.record(
        recorder, "token.created", [prefix], role=new.role, agent=new.agent_id, tags=token.allowed_tags, **scope
    )
    return IssuedToken(token, secret)


def new_prefix() -> str:
    return secrets.token_hex(6)


def _person_behind(actor: Actor) -> User | None:
    if actor.token:
        return Token.objects.get(prefix=actor.token).maker
    sort, _, username = actor.name.partition(":")
    return User.objects.filter(username=username).first() if sort == "user" else None


def list_tokens(actor: Actor) -> list[Token]:
    actor.require_whole_team(Role.ADMIN, "list tokens")
    tokens = Token.objects.filter(team_id=actor.team_id, connection=None)
    return list(tokens.select_related("agent", "maker").order_by("created_at"))


@atomic_write
def revoke_token(actor: Actor, reference: TokenReference) -> Token:
    actor.require_whole_team(Role.ADMIN, "revoke tokens")
    token = Token.objects.select_for_update().filter(team_id=actor.team_id, prefix=reference.id).first()
    if token is None:
        raise NotFound("No token has this id. It is the twelve characters after tl_.", field="id")
    if withdraw(token):
        audit.record(actor, "token.revoked", [token.prefix])
    return token


def withdraw(token: Token) -> bool:
    """Stop a token, and the work that it has asked for. False if that had been done already."""
    now = timezone.now()
    if not Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=now):
        return False
    token.revoked_at = now
    _stop_work_of(token)
    return True


def _stop_work_of(token: Token) -> None:
    """Stop a token's queued work. It is kept as failed, so that a curator can retry it if the token was harmless."""
    for model in Writer.__subclasses__():
        every_row: QuerySet[Any] = model._default_manager.all()
        rows = every_row.filter(writer_token=token.prefix, due_at__isnull=False)
        rows.filter(pk__in=lock_rows(rows)).update(due_at=None, error=TOKEN_REVOKED)


def actor_of(request: HttpRequest) -> Actor:
    return with_headers_of(request, authenticate(request.headers.get("Authorization", "")))


def with_headers_of(request: HttpRequest, actor: Actor) -> Actor:
    return actor.acting_for(_name_in(request, end_users.HEADER)).working_in(_name_in(request, projects.HEADER))


def _name_in(request: HttpRequest, header: str) -> str:
    return from_header(header, request.headers[header]) if header in request.headers else ""


def authenticate(authorization: str) -> Actor:
    """The actor behind an Authorization header. Its team's time zone becomes the current one."""
    if not authorization:
        raise Unauthenticated("Send the header 'Authorization: Bearer TOKEN'.")
    header = _HEADER.fullmatch(authorization)
    rows = fetch(_LOOKUP, [header["prefix"]]) if header else []
    if not header or not rows or not secrets.compare_digest(rows[0][0], hash_secret(header["secret"])):
        raise Unauthenticated("The token is not valid. Make one with `teamlore token create`.")
    return _actor_with(header["prefix"], _Found(*rows[0]))


def actor_with(prefix: str) -> Actor:
    """For a request that has proved in another way that it may use this token."""
    return _actor_with(prefix, _Found(*fetch(_LOOKUP, [prefix])[0]))


def _actor_with(prefix: str, token: _Found) -> Actor:
    now = timezone.now()
    if token.revoked_at or (token.expires_at and token.expires_at <= now):
        ending = "was revoked" if token.revoked_at else "has expired"
        raise Unauthenticated(f"The token {ending}. Ask an admin for another.")
    spend_request(prefix)
    if token.last_used_at is None or now - token.last_used_at > _LAST_USE_PRECISION:
        Token.objects.filter(prefix=prefix).update(last_used_at=now)
    timezone.activate(token.time_zone)

    name = f"agent:{token.agent}" if token.agent else f"token:{prefix}"
    actor = Actor(Scope(token.team_id), Role(token.role), name, token.agent or "", token=prefix)
    limited = actor.limited_to(token.tags).limited_to(token.agents_tags)
    return limited.acting_for(token.end_user).reviewed_only(token.reviewed_only)


def hash_secret(secret: str) -> str:
    # The secret is 192 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
