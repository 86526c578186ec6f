"""What every page shares: the login, the team and the frame."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from apps.browser.addresses import in_team
from apps.browser.refusals import is_htmx, refuse
from apps.core.actor import Actor, Role
from apps.core.errors import Forbidden, NotFound, TeamloreError, Unauthenticated
from apps.core.masking import mask_error
from apps.core.paging import count_up_to
from apps.memories.inputs import MemoryFilter
from apps.memories.reading import listed
from apps.teams.logins import actors_of
from apps.teams.models import Policy, Team

T = TypeVar("T")
View = Callable[..., HttpResponseBase]
_MOST_COUNTED_IN_QUEUE = 100


class Request(HttpRequest):
    user: User
    actor: Actor
    team: Team
    teams: list[Team]


@dataclass
class Interruption(Exception):
    """Ends a view early with this response."""

    response: HttpResponse


def page(view: View) -> View:
    return require_safe(for_member(view))


def action(view: View) -> View:
    return require_POST(for_member(view))


def for_anyone(view: View) -> View:
    @never_cache
    @functools.wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except Interruption as interruption:
            return interruption.response
        except Exception as error:
            if settings.DEBUG and not isinstance(error, TeamloreError):
                raise
            return refuse(request, mask_error(error))

    return answer


def for_member(view: View) -> View:
    @for_anyone
    @functools.wraps(view)
    def answer(request: Request, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return _to_login(request)
        _enter_team(request)
        response = view(request, **arguments)
        if "Location" in response:
            response["Location"] = in_team(response["Location"], request.team.pk)
        return response

    return answer


def show(request: Request, template: str, **context: Any) -> HttpResponse:
    actor, in_queue = request.actor, listed(request.actor, MemoryFilter(needs_review=True))
    frame = {
        "can": {"write": actor.has(Role.AGENT), "curate": actor.has(Role.CURATOR), "administer": actor.has(Role.ADMIN)},
        "queue_size": functools.cache(lambda: count_up_to(in_queue, _MOST_COUNTED_IN_QUEUE)),
        "time_zone": timezone.get_current_timezone_name(),
        "section": template.partition("/")[0],
    }
    return render(request, f"browser/{template}.html", frame | context)


def wants(request: Request, element_id: str) -> bool:
    """Whether htmx asks for only this part of a page."""
    return request.headers.get("HX-Target") == element_id


def found(row: T | None, what: str) -> T:
    if row is None:
        raise NotFound(f"This team has no such {what}. It may have been deleted.")
    return row


def _enter_team(request: Request) -> None:
    """Act in the team that the address names, or else in the one last used."""
    actors = actors_of(request.user)
    if not actors:
        raise Forbidden("You are in no team. Ask an admin to invite you, or the operator to run `teamlore user add`.")
    teams = {str(team.pk): team for team in actors}
    if request.GET.get("team") not in (None, *teams):
        raise NotFound("This address belongs to a team that you are not in. Ask one of its admins to invite you.")
    request.teams = list(actors)
    last_used = teams.get(str(request.session.get("team")), request.teams[0])
    request.team = teams.get(request.GET.get("team", ""), last_used)
    request.actor = actors[request.team]
    timezone.activate(Policy.of(request.team.pk).time_zone)
    if request.team != last_used:
        request.session["team"] = request.team.pk
    query = request.GET.copy()  # Templates build their links from the query, so it must name the team.
    query["team"] = str(request.team.pk)
    request.GET = query  # type: ignore[assignment]


def _to_login(request: HttpRequest) -> HttpResponse:
    if request.method == "GET" and not is_htmx(request):
        return redirect_to_login(request.get_full_path())
    return refuse(request, Unauthenticated("Your session has ended, so nothing was done."), to_log_in=True)
