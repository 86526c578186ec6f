from typing import Any

from django.http import HttpResponse

from apps.browser.addresses import go
from apps.browser.fields import given
from apps.browser.notices import say, undo_by
from apps.browser.pages import Request, action, page, show
from apps.browser.questions import require_unchanged, seal_for
from apps.providers.language import configured_language_model
from apps.teams.models import Policy
from apps.teams.policies import PolicyChange, change_policy, read_policy


@page
def index(request: Request) -> HttpResponse:
    return show(
        request, "settings/policy", policy=_as_form(read_policy(request.actor)), model=configured_language_model()
    )


@action
def save(request: Request) -> HttpResponse:
    form, before = request.POST, _as_form(read_policy(request.actor))
    require_unchanged(request, before)
    switches = {name: name in form for name in ("judges", "summarises")}
    change = PolicyChange(**switches, **{"daily_token_cap": None} | given(form, "secrets", "daily_token_cap"))
    after = _as_form(change_policy(request.actor, change))
    say(
        request,
        "Saved the policy. It applies to what is written from now on.",
        undo_by(request, "save-policy", **before, seen=seal_for(after)),
    )
    return go("policy")


def _as_form(policy: Policy) -> dict[str, Any]:
    switches = {name: "on" if getattr(policy, name) else None for name in ("judges", "summarises")}
    return {"secrets": policy.secrets, "daily_token_cap": policy.daily_token_cap, **switches}
