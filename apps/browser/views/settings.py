"""What admins set: members, tokens and upkeep."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict

from apps.browser.fields import given, list_in, paging_in
from apps.browser.pages import Request, action, done, go, page, show
from apps.core.actor import Role
from apps.teams import audit
from apps.teams import members as team_members
from apps.teams import tokens as team_tokens
from apps.upkeep import removal


@page
def members(request: Request) -> HttpResponse:
    return show(request, "settings/members", members=team_members.list_members(request.actor), roles=Role.values)


@action
def add_member(request: Request) -> HttpResponse:
    new = team_members.NewUser(**given(request.POST, "username", "role", "password"))
    team_members.create_user(request.actor, new)
    return done(request, f"{new.username} can now log in.", "members")


@action
def change_member(request: Request) -> HttpResponse:
    member = team_members.MemberRole(**given(request.POST, "username", "role"))
    team_members.change_role(request.actor, member)
    messages.success(request, f"{member.username} now has the {member.role} role.")
    return go("memories" if member.username == request.user.username else "members")


@action
def remove_member(request: Request) -> HttpResponse:
    member = team_members.MemberReference(**given(request.POST, "username"))
    team_members.remove_member(request.actor, member)
    messages.success(request, f"{member.username} is no longer in the team.")
    return go("memories" if member.username == request.user.username else "members")


@page
def tokens(request: Request) -> HttpResponse:
    return _show_tokens(request)


@action
def create_token(request: Request) -> HttpResponse:
    """Answers with the page itself, since a redirect would have to keep the secret somewhere."""
    fields = given(request.POST, "name", "role", "agent_id", "expires_at")
    issued = team_tokens.create_token(request.actor, team_tokens.NewToken(**fields, tags=list_in(request.POST, "tags")))
    url = request.build_absolute_uri("/mcp")
    server = {"type": "http", "url": url, "headers": {"Authorization": f"Bearer {issued.secret}"}}
    response = _show_tokens(request, issued=issued, mcp_url=url, mcp_settings={"mcpServers": {"teamlore": server}})
    response["HX-Push-Url"] = "false"
    return response


@action
def revoke_token(request: Request) -> HttpResponse:
    team_tokens.revoke_token(request.actor, team_tokens.TokenReference(**given(request.POST, "id")))
    messages.success(request, "Revoked.")
    return go("tokens")


@page
def upkeep(request: Request) -> HttpResponse:
    change = _upkeep_change(request.GET) if "dry_run" in request.GET else None
    settings = vars(removal.read_settings(request.actor)) | (change.given if change else {})
    report = change and removal.preview_upkeep(request.actor, change)
    return show(request, "settings/upkeep", settings=settings, report=report)


@action
def save_upkeep(request: Request) -> HttpResponse:
    removal.change_settings(request.actor, _upkeep_change(request.POST))
    messages.success(request, "Saved. Upkeep runs every five minutes.")
    return go("upkeep")


@page
def audit_log(request: Request) -> HttpResponse:
    return show(request, "settings/audit", page=audit.read_log(request.actor, paging_in(request.GET)))


def _show_tokens(request: Request, **context: Any) -> HttpResponse:
    return show(
        request, "settings/tokens", tokens=team_tokens.list_tokens(request.actor)[::-1], roles=Role.values, **context
    )


def _upkeep_change(form: QueryDict) -> removal.SettingsChange:
    numbers = given(form, "evict_after_days", "evict_below_confidence", "run_retention_days", "expired_curated_days")
    if "audit_retention_days" in form:
        numbers["audit_retention_days"] = form.get("audit_retention_days", "").strip() or None
    return removal.SettingsChange(evicts="evicts" in form, **numbers)
