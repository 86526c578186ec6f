"""The ways in: a password, OpenID Connect, and a link from the command line."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from apps.browser import open_id
from apps.browser.addresses import go
from apps.browser.pages import for_anyone
from apps.teams import passwordless
from apps.teams.single_sign_on import sign_on

_NEXT = "after_sign_on"


class Login(LoginView):
    template_name = "browser/login.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        ways = {"has_passwords": settings.TEAMLORE_PASSWORD_LOGIN, "has_sign_on": bool(settings.TEAMLORE_OIDC_ISSUER)}
        return super().get_context_data(**context) | ways


@for_anyone
def begin_sign_on(request: HttpRequest) -> HttpResponse:
    request.session[_NEXT] = request.GET.get("next", "")
    return open_id.redirect_to_provider(request, request.build_absolute_uri(reverse("finish-sign-on")))


@for_anyone
def finish_sign_on(request: HttpRequest) -> HttpResponse:
    user = sign_on(open_id.person_in(request))
    wanted = request.session.pop(_NEXT, "")
    login(request, user, passwordless.BACKEND)
    is_our_page = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return redirect(wanted) if is_our_page else go("memories")


@for_anyone
def by_link(request: HttpRequest) -> HttpResponse:
    """Opening the link spends nothing, since chat programs open links to preview them."""
    user = passwordless.user_of(request.GET.get("code", "").strip())
    if request.method != "POST":
        return render(request, "browser/login_link.html", {"username": user.username})
    login(request, user, passwordless.BACKEND)
    return go("memories")
