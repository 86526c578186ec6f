from django.http import HttpResponse
from django.utils import timezone

from apps.browser.addresses import go
from apps.browser.fields import given, lines_in
from apps.browser.notices import say, stored_notice, undo_by
from apps.browser.pages import Request, action, page, show
from apps.browser.paging import paging_in
from apps.core.text import fold_case
from apps.feedback import patterns, records
from apps.feedback.models import FeedbackStatus, RecordFeedback

_MOST_REASONS_OFFERED = 20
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
    feedback = records.get_feedback(request.actor, wanted)
    return show(
        request,
        "feedback/record",
        record=feedback,
        other_reasons=_other_reasons(request, feedback),
        page=records.read_history(request.actor, wanted, paging_in(request.GET)),
        verdicts=_VERDICTS,
    )


@action
def give(request: Request) -> HttpResponse:
    form, seen = request.POST, given(request.POST, "use_case_id", "row_id", "expected_revision")
    before = records.get_feedback(request.actor, records.SeenRecord(**seen))
    if "clear" in form or form.get("status") == FeedbackStatus.UNREVIEWED:
        after = records.clear_feedback(request.actor, records.SeenRecord(**seen))
    else:
        verdict = given(form, "status", "comment") | {"reasons": lines_in(form, "reasons")}
        after = records.set_feedback(request.actor, records.NewFeedback(**seen, **verdict))
    earlier = {name: getattr(before, name) for name in ("use_case_id", "row_id", "status", "comment", "reasons")}
    undo = undo_by(request, "set-feedback", **earlier, expected_revision=after.revision)
    say(request, f"{after.row_id} is now marked {after.status.replace('_', ' ')}.", undo)
    return go("use-case", use_case_id=after.use_case_id)


@action
def promote(request: Request) -> HttpResponse:
    pattern = patterns.Pattern(**given(request.POST, "use_case_id", "status", "reason", "content", "kind"))
    began = timezone.now()
    memory = patterns.promote_pattern(request.actor, pattern)
    say(request, stored_notice(memory, memory.created_at >= began))
    return go("memory", memory.pk)


def _other_reasons(request: Request, feedback: RecordFeedback) -> list[tuple[str, str]]:
    """The commonest reasons for each verdict in the use case, but for those that the record has."""
    own = {(feedback.status, fold_case(reason)) for reason in feedback.reasons}
    groups = patterns.summarise(request.actor, records.UseCase(use_case_id=feedback.use_case_id))
    common = [(group.status, reason) for group in groups for reason in list(group.reasons)[:_MOST_REASONS_OFFERED]]
    return [(status, reason) for status, reason in common if (status, fold_case(reason)) not in own]
