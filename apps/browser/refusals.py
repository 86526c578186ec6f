"""Showing why something was refused, without losing what was typed."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from apps.browser.addresses import go_back
from apps.browser.fields import sent_fields
from apps.core import metrics
from apps.core.errors import Conflict, Forbidden, TeamloreError

#: Where a form's field has another name than the core's, and its label.
_FORM_FIELDS = {
    "agent_id": ("agent", "Agent"),
    "allowed_tags": ("new_tags", "Tags"),
    "content": ("content", "Text"),
    "kinds": ("kind", "Kind"),
    "occurred_after": ("occurred_after", "From"),
    "occurred_before": ("occurred_before", "To"),
    "query": ("q", "Search"),
    "reasons": ("new_reasons", "Reasons"),
    "row_id": ("row_id", "Record"),
    "statuses": ("status", "Status"),
    "tags": ("new_tags", "Tags"),
    "tiers": ("tier", "Tier"),
    "use_case_id": ("use_case_id", "Use case"),
}
_TYPED_FIELDS = {"content", "value", "metadata", "reason", "comment", "fact", "new_tags", "new_reasons", "source"}
CHANGED_SINCE = "It changed after it was shown, so nothing was done. This is how it stands now."


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def is_stale(error: TeamloreError) -> bool:
    return isinstance(error, Conflict) and error.field == "expected_revision"


def describe(error: TeamloreError) -> str:
    if is_stale(error):
        return CHANGED_SINCE
    field = error.field.partition(".")[0]
    _, label = _FORM_FIELDS.get(field, (field, field.replace("_", " ").capitalize()))
    return f"{label}: {error.message}" if field not in ("", "id") else error.message


def refuse(request: HttpRequest, error: TeamloreError, *, to_log_in: bool = False) -> HttpResponse:
    metrics.count_error(error)
    if is_htmx(request) and is_stale(error):  # The page is reloaded, and drafts.js restores what the user had typed.
        messages.error(request, CHANGED_SINCE)
        return go_back(request)
    field = error.field.partition(".")[0]
    refusal = {
        "text": describe(error),
        "message": error.message,
        "fields": f"{field} {_FORM_FIELDS.get(field, [field])[0]}".strip(),
        "to_log_in": to_log_in,
    }
    if is_htmx(request):
        return only_part(request, render(request, "browser/parts/notices.html", {"refusal": refusal}), "notices")
    typed = [value for name, value in sent_fields(request.POST) if name in _TYPED_FIELDS and value.strip()]
    return render(request, "browser/refusal.html", {"refusal": refusal, "typed": typed}, status=error.status)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, Forbidden("This form is from before a new login. Load the page again, and send it anew."))


def only_part(request: HttpRequest, response: HttpResponse, element_id: str) -> HttpResponse:
    """The rest of the page stays as it is, with whatever was typed into it."""
    if is_htmx(request):
        response["HX-Retarget"] = response["HX-Reselect"] = f"#{element_id}"
        response["HX-Reswap"] = "outerHTML show:none ignoreTitle:true"
        response["HX-Push-Url"] = "false"
    return response
