"""What every page shares: the login, the team, the frame, and how a refusal is shown."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from apps.core import metrics
from apps.core.actor import Actor, Role
from apps.core.errors import Forbidden, NotFound, TeamloreError, for_caller
from apps.core.paging import count_up_to
from apps.memories.inputs import MemoryFilter
from apps.memories.reading import listed
from apps.teams.logins import actors_of
from apps.teams.models import Team

T = TypeVar("T")
View = Callable[..., HttpResponse]
_MOST_COUNTED_IN_QUEUE = 100


class Request(HttpRequest):
    user: User
    actor: Actor
    team: Team
    teams: list[Team]


def page(view: View) -> View:
    return require_safe(for_member(view))


def action(view: View) -> View:
    return require_POST(for_member(view))


def for_member(view: View) -> View:
    @never_cache
    @functools.wraps(view)
    def answer(request: Request, **arguments: Any) -> HttpResponse:
        try:
            if not request.user.is_authenticated:
                return _to_login(request)
            _enter_team(request)
            return view(request, **arguments)
        except Exception as error:
            if settings.DEBUG and not isinstance(error, TeamloreError):
                raise
            return refuse(request, for_caller(error))

    return answer


def show(request: Request, template: str, **context: Any) -> HttpResponse:
    actor, in_queue = request.actor, listed(request.actor, MemoryFilter(needs_review=True))
    frame = {
        "can": {"write": actor.has(Role.AGENT), "curate": actor.has(Role.CURATOR), "administer": actor.has(Role.ADMIN)},
        "queue_size": functools.cache(lambda: count_up_to(in_queue, _MOST_COUNTED_IN_QUEUE)),
        "section": template.partition("/")[0],
    }
    return render(request, f"browser/{template}.html", frame | context)


def wants(request: Request, element_id: str) -> bool:
    """Whether htmx asks for only this part of a page."""
    return request.headers.get("HX-Target") == element_id


def go(name: str, *path: object, **query: object) -> HttpResponse:
    return redirect(link(name, *path, **query))


def link(name: str, *path: object, **query: Any) -> str:
    return reverse(name, args=path, query={name: value for name, value in query.items() if value not in (None, "")})


def done(request: Request, notice: str, otherwise: str = "memories") -> HttpResponse:
    """Say what happened, on the page that the form came from or names."""
    messages.success(request, notice)
    address = request.POST.get("back") or request.headers.get("Referer", "")
    return redirect(address) if url_has_allowed_host_and_scheme(address, request.get_host()) else go(otherwise)


def found(row: T | None, what: str) -> T:
    if row is None:
        raise NotFound(f"This team has no such {what}. It may have been deleted.")
    return row


def describe(error: TeamloreError) -> str:
    return error.describe(lambda field: field.replace("_", " ").capitalize())


def refuse(request: HttpRequest, error: TeamloreError) -> HttpResponse:
    metrics.count_error(error)
    if "HX-Request" not in request.headers:
        return render(request, "browser/refusal.html", {"refusal": describe(error)}, status=error.status)
    # The page stays as it is, with whatever was typed into it.
    response = render(request, "browser/parts/notices.html", {"refusal": describe(error)})
    swap = {"Retarget": "#notices", "Reselect": "#notices", "Reswap": "outerHTML show:none", "Push-Url": "false"}
    for name, value in swap.items():
        response[f"HX-{name}"] = value
    return response


def _enter_team(request: Request) -> None:
    actors = actors_of(request.user)
    if not actors:
        raise Forbidden("You are in no team. Ask an admin to add you with `teamlore user add`.")
    request.teams = list(actors)
    request.team = next((team for team in actors if team.pk == request.session.get("team")), request.teams[0])
    request.actor = actors[request.team]
    if request.method == "POST" and request.POST.get("shown_team", str(request.team.pk)) != str(request.team.pk):
        raise Forbidden("You have switched to another team since this page was shown. Load it again.")


def _to_login(request: HttpRequest) -> HttpResponse:
    if "HX-Request" in request.headers:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return redirect_to_login(request.get_full_path() if request.method == "GET" else reverse("memories"))
