from django.contrib import messages
from django.http import HttpResponse

from apps.browser.fields import given, list_in, paging_in
from apps.browser.pages import Request, action, go, page, show
from apps.feedback import patterns, records
from apps.feedback.models import FeedbackStatus

_VERDICTS = [status for status in FeedbackStatus.values if status != FeedbackStatus.UNREVIEWED]


@page
def index(request: Request) -> HttpResponse:
    return show(request, "feedback/index", use_cases=patterns.list_use_cases(request.actor).items())


@page
def use_case(request: Request) -> HttpResponse:
    wanted = records.FeedbackFilter(**given(request.GET, "use_case_id", "status", "reason"))
    return show(
        request,
        "feedback/use_case",
        wanted=wanted,
        groups=[(group, group.reasons.items()) for group in patterns.summarise(request.actor, wanted)],
        page=records.list_feedback(request.actor, wanted, paging_in(request.GET)),
    )


@page
def record(request: Request) -> HttpResponse:
    wanted = records.Record(**given(request.GET, "use_case_id", "row_id"))
    return show(
        request,
        "feedback/record",
        record=records.get_feedback(request.actor, wanted),
        page=records.read_history(request.actor, wanted, paging_in(request.GET)),
        verdicts=_VERDICTS,
    )


@action
def give(request: Request) -> HttpResponse:
    form, seen = request.POST, given(request.POST, "use_case_id", "row_id", "expected_revision")
    if "clear" in form:
        records.clear_feedback(request.actor, records.SeenRecord(**seen))
    else:
        verdict = given(form, "status", "comment") | {"reasons": list_in(form, "reasons")}
        records.set_feedback(request.actor, records.NewFeedback(**seen, **verdict))
    messages.success(request, "Cleared." if "clear" in form else "Saved.")
    return go("use-case", use_case_id=seen["use_case_id"])


@action
def promote(request: Request) -> HttpResponse:
    pattern = patterns.Pattern(**given(request.POST, "use_case_id", "status", "reason", "content", "kind"))
    memory = patterns.promote_pattern(request.actor, pattern)
    messages.success(request, "Stored, with the records that it cites.")
    return go("memory", memory.pk)
