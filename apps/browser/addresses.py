"""The pages' addresses. Each carries its team, so that it means the same in a colleague's browser."""

from typing import Any
from urllib.parse import parse_qs, urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme


def link(name: str, /, *path: object, **query: Any) -> str:
    return reverse(name, args=path, query={name: value for name, value in query.items() if value not in (None, "")})


def go(name: str, /, *path: object, **query: object) -> HttpResponse:
    return redirect(link(name, *path, **query))


def go_back(request: HttpRequest, otherwise: str = "memories") -> HttpResponse:
    """Redirect to the page that the form names, or else to the one that it came from."""
    address = request.POST.get("back") or request.headers.get("Referer", "")
    return redirect(address) if url_has_allowed_host_and_scheme(address, request.get_host()) else go(otherwise)


def in_team(address: str, team_id: int) -> str:
    parts = urlsplit(address)
    if "team" in parse_qs(parts.query) or not parts.path.startswith(reverse("memories")):
        return address
    return parts._replace(query=f"{parts.query}&team={team_id}".lstrip("&")).geturl()
