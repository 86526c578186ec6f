"""Tests of what a task is told."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse, QueryDict

from apps.browser.addresses import go
from apps.browser.fields import lines_in
from apps.browser.notices import done, say
from apps.browser.pages import Request, action, found, page, show
from apps.browser.paging import slice_of
from apps.browser.previews import request_in
from apps.browser.projects import in_chosen_project
from apps.core.errors import Unavailable
from apps.insights.checks import running, saving
from apps.insights.checks.results import then_and_now
from apps.insights.models import Check


@page
def index(request: Request) -> HttpResponse:
    checks = sorted(saving.list_checks(request.actor), key=lambda check: check.passes is not False)
    failing = sum(check.passes is False for check in checks)
    shown = slice_of(checks, request.GET)
    return show(request, "insights/checks", tab="checks", page=shown, total=len(checks), failing=failing)


@page
def detail(request: Request, id: UUID) -> HttpResponse:
    check = found(saving.find_check(request.actor, saving.CheckReference(id=id)), "check")
    then, now = then_and_now(request.actor, check)
    return show(request, "insights/check", tab="checks", check=check, then=then, now=now)


@action
def save(request: Request) -> HttpResponse:
    """From a preview's form, which names an agent or an end user as its page does."""
    form = request.POST
    context = request_in(form, agent_id=form["agent"]) if "agent" in form else request_in(form)
    new = saving.NewCheck(context=context, end_user_id=form.get("end_user"), **_conditions_in(form))
    return _show_first_result(request, saving.save_check(in_chosen_project(request.actor, form), new))


@action
def save_recall(request: Request, id: UUID) -> HttpResponse:
    new = saving.CheckOfRecall(recall_id=id, **_conditions_in(request.POST))
    return _show_first_result(request, saving.save_recall_as_check(request.actor, new))


@action
def run_all(request: Request) -> HttpResponse:
    checks = running.run_checks(request.actor)
    failing = sum(not check.passes for check in checks)
    return done(request, f"{len(checks) - failing:,} passed, and {failing:,} failed.{_caveat(request)}", "checks")


@action
def run(request: Request, id: UUID) -> HttpResponse:
    check = running.run_check(request.actor, saving.CheckReference(id=id))
    say(request, f"It {'passes' if check.passes else 'fails'}.{_caveat(request)}")
    return go("check", id)


@action
def delete(request: Request, id: UUID) -> HttpResponse:
    saving.delete_check(request.actor, saving.CheckReference(id=id))
    say(request, "Deleted the check.")
    return go("checks")


def _conditions_in(form: QueryDict) -> dict[str, Any]:
    """ "Must be silent" starts ticked if the task gets nothing today.

    A typed phrase that it must hold overrules that.
    """
    phrases = {name: lines_in(form, name) for name in ("must_hold", "must_not_hold")}
    return {**phrases, "must_be_silent": "must_be_silent" in form and not phrases["must_hold"]}


def _show_first_result(request: Request, check: Check) -> HttpResponse:
    try:
        passes = running.run_check(request.actor, saving.CheckReference(id=check.pk)).passes
        say(request, f"Saved the check. It {'passes' if passes else 'fails'} today.{_caveat(request)}")
    except Unavailable as error:
        say(request, f"Saved the check. {error}")
    return go("check", check.pk)


def _caveat(request: Request) -> str:
    return f" {running.STILL_INDEXING}" if running.is_indexing(request.actor.team_id) else ""
