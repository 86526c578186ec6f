"""The team, admin and token that a new installation begins with."""

import json
import secrets
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction

from apps.core.actor import Role
from apps.core.database import lock
from apps.teams.members import NewUser, TeamReference, create_user, operator_of
from apps.teams.passwordless import may_use_password
from apps.teams.tokens import NewToken, create_token
from project.installation.home import Home

TEAM = "default"
USERNAME = "admin"


@dataclass(frozen=True)
class Credentials:
    password: str
    token: str


@transaction.atomic
def create_first_admin(home: Home) -> Credentials | None:
    """None on every start but the first."""
    lock("first start")
    if User.objects.filter(is_superuser=True).exists() or User.objects.filter(username=USERNAME).exists():
        return None
    operator = operator_of(TeamReference(team=TEAM), create=True)
    password = secrets.token_urlsafe(12)
    create_user(operator, NewUser(username=USERNAME, role=Role.ADMIN, password=password, superuser=True))
    token = create_token(operator, NewToken(role=Role.ADMIN, name="first start")).secret
    home.update_client_settings(token=token)
    return Credentials(password, token)


def _way_in(credentials: Credentials) -> str:
    if may_use_password():
        return f"{USERNAME} / {credentials.password}  (team {TEAM!r}; shown only now)"
    return f"`teamlore user login-link {USERNAME}` lets you in, and `teamlore sso grant` lets a group in"


def welcome(home: Home, url: str, credentials: Credentials | None) -> str:
    lines = [
        f"Teamlore is running at {url}",
        f"  Browser   {url}/memory",
        f"  GraphiQL  {url}/graphql",
        f"  Data      {home.path}",
    ]
    if credentials:
        query = 'mutation { storeMemory(input: {content: "Refunds take five days."}) { memory { id } } }'
        lines += [
            f"  Login     {_way_in(credentials)}",
            f"  Token     {credentials.token}  (kept in {home.client_file})",
            "",
            "Store a first memory:",
            "",
            f"  export TOKEN={credentials.token}",
            f"  curl {url}/graphql -H \"Authorization: Bearer $TOKEN\" -H 'Content-Type: application/json' \\",
            f"    -d '{json.dumps({'query': query})}'",
        ]
    return "\n".join(["", *lines, "", "Ctrl-C stops it."])
