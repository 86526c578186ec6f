"""Consenting that an assistant is connected, and ending that."""

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from apps.browser.addresses import go
from apps.browser.fields import given
from apps.browser.notices import say
from apps.browser.pages import Request, action, for_anyone, page, show
from apps.core.actor import Role
from apps.core.errors import Forbidden, NotFound
from apps.oauth.authorizing import AuthorizationRequest, SentBack, read_request
from apps.oauth.scopes import resource_of
from apps.teams import connections
from apps.teams.logins import actors_of
from apps.teams.tokens import TokenReference


@require_http_methods(["GET", "POST"])
@for_anyone
def consent(request: Request) -> HttpResponse:
    """The login comes first, so that a stranger can neither have a document fetched nor be redirected from here."""
    if not settings.TEAMLORE_OAUTH:
        raise NotFound("Assistants cannot be connected here. The server's operator can set TEAMLORE_OAUTH=1.")
    if not request.user.is_authenticated:
        return redirect_to_login(request.get_full_path())
    try:
        asked = read_request(request)
    except SentBack as fault:
        return HttpResponseRedirect(fault.address)

    if request.method == "GET":
        return _ask(request, asked)
    if "allow" not in request.POST:
        return HttpResponseRedirect(asked.denied())
    choice = connections.Consent(**given(request.POST, "team", "may_propose", "is_private"))
    if choice.may_propose and not asked.wants_to_propose:
        raise Forbidden("This assistant has asked only to read.")
    try:
        connections.consenting_actor(choice, request.user)
    except (Forbidden, NotFound) as refusal:
        return _ask(request, asked, status=refusal.status, problem=refusal.message, choice=choice)
    return HttpResponseRedirect(asked.allowed(choice))


def _ask(request: Request, asked: AuthorizationRequest, status: int = 200, **context: object) -> HttpResponse:
    actors = actors_of(request.user)
    may_propose = asked.wants_to_propose and any(actor.has(Role.AGENT) for actor in actors.values())
    context |= {"asked": asked, "actors": actors, "may_propose": may_propose}
    return render(request, "browser/consent.html", context, status=status)


@page
def index(request: Request) -> HttpResponse:
    listed = [(each, connections.role_now(each)) for each in connections.list_connections(request.actor, request.user)]
    address = resource_of(request) if settings.TEAMLORE_OAUTH else ""
    return show(request, "settings/connections", connections=listed, address=address)


@action
def end(request: Request) -> HttpResponse:
    ended = connections.end_connection(request.actor, request.user, TokenReference(**given(request.POST, "id")))
    say(request, f"Ended the connection of {ended.token.name}.")
    return go("connections")
