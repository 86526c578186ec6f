from typing import Any

from django.http import HttpResponse

from apps.browser.addresses import go
from apps.browser.fields import given, list_in
from apps.browser.notices import say
from apps.browser.pages import Request, action, page, show
from apps.core.actor import Role
from apps.teams import tokens
from apps.teams.makers import tokens_above_their_makers


@page
def index(request: Request) -> HttpResponse:
    return _show_tokens(request)


@action
def create(request: Request) -> HttpResponse:
    """Answers with the page itself, since a redirect would have to keep the secret somewhere."""
    fields = given(request.POST, "name", "role", "agent_id", "end_user_id", "reviewed_only", "expires_at")
    issued = tokens.create_token(request.actor, tokens.NewToken(**fields, tags=list_in(request.POST, "tags")))
    say(request, f"Made the token {issued.token}.")
    url = request.build_absolute_uri("/mcp")
    server = {"type": "http", "url": url, "headers": {"Authorization": f"Bearer {issued.secret}"}}
    response = _show_tokens(request, issued=issued, mcp_url=url, mcp_settings={"mcpServers": {"teamlore": server}})
    response["HX-Push-Url"] = "false"
    return response


@action
def revoke(request: Request) -> HttpResponse:
    token = tokens.revoke_token(request.actor, tokens.TokenReference(**given(request.POST, "id")))
    say(request, f"Revoked the token {token}.")
    return go("tokens")


def _show_tokens(request: Request, **context: Any) -> HttpResponse:
    latest_first = tokens.list_tokens(request.actor)[::-1]
    context["above_their_makers"] = tokens_above_their_makers(request.actor)
    return show(request, "settings/tokens", tokens=latest_first, roles=Role.values, **context)
