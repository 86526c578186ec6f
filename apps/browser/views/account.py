from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpResponse

from apps.browser.pages import Request, action, for_member, found, go, show


@action
def switch_team(request: Request) -> HttpResponse:
    team = next((team for team in request.teams if str(team.pk) == request.POST.get("team")), None)
    request.session["team"] = found(team, "team").pk
    return go("memories")


@for_member
def password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    if not form.is_valid():
        return show(request, "settings/password", form=form)
    update_session_auth_hash(request, form.save())
    messages.success(request, "Your password is changed, and you are logged out everywhere else.")
    return go("password")
