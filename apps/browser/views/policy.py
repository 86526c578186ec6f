from typing import Any

from django.http import HttpResponse

from apps.browser.addresses import go
from apps.browser.fields import given, lines_in, text_in
from apps.browser.notices import say, undo_by
from apps.browser.pages import Request, action, page, show
from apps.browser.questions import confirm, etag_for, require_unchanged
from apps.insights.recalls.expiring import older_than
from apps.providers.language import configured_language_model
from apps.teams.models import Policy
from apps.teams.policies import PolicyChange, change_policy, read_policy
from apps.teams.time_zones import zone_names


@page
def index(request: Request) -> HttpResponse:
    return show(
        request,
        "settings/policy",
        policy=_as_form(read_policy(request.actor)),
        model=configured_language_model(),
        zones=zone_names(),
    )


@action
def save(request: Request) -> HttpResponse:
    form, before = request.POST, _as_form(read_policy(request.actor))
    require_unchanged(request, before)
    switches = {name: name in form for name in ("judges", "summarises")}
    settings = {"daily_token_cap": None} | given(form, "secrets", "daily_token_cap", "time_zone", "recall_days")
    if "learning_instructions" in form:
        settings["learning_instructions"] = text_in(form, "learning_instructions").strip()
    if "new_profile_fields" in form:
        settings["profile_fields"] = list(map(_profile_field_in, lines_in(form, "profile_fields")))
    change = PolicyChange(**switches, **settings)
    if change.recall_days is not None and change.recall_days < before["recall_days"]:
        _confirm_loss_of_recalls(request, change.recall_days)
    after = _as_form(change_policy(request.actor, change))
    say(
        request,
        "Saved the policy. It applies to what is written from now on.",
        undo_by(request, "save-policy", **before, seen=etag_for(after)),
    )
    return go("policy")


def _confirm_loss_of_recalls(request: Request, days: int) -> None:
    if doomed := older_than(request.actor.team_id, days).count():
        confirm(request, "recall_days", days, days=days, doomed=doomed)


def _as_form(policy: Policy) -> dict[str, Any]:
    switches = {name: "on" if getattr(policy, name) else None for name in ("judges", "summarises")}
    return {
        "secrets": policy.secrets,
        "recall_days": policy.recall_days,
        "time_zone": policy.time_zone,
        "daily_token_cap": policy.daily_token_cap,
        "learning_instructions": policy.learning_instructions,
        "new_profile_fields": "\n".join(f"{each['name']}: {each['description']}" for each in policy.profile_fields),
        **switches,
    }


def _profile_field_in(line: str) -> dict[str, str]:
    name, _, description = line.partition(":")
    return {"name": name, "description": description}
