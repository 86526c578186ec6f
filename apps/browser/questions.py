"""Showing what an action will do, and going on only when exactly that has been confirmed."""

from typing import Any

from apps.browser.fields import sent_fields
from apps.browser.pages import Interruption, Request, show
from apps.browser.refusals import only_part
from apps.core.errors import Conflict
from apps.core.ids import digest_of


def etag_for(*state: object) -> str:
    return digest_of(state).hex


def require_unchanged(request: Request, *state: object) -> None:
    """For settings that have no revision: the form sends the ETag of those that it was shown."""
    if request.POST.get("seen", etag_for(*state)) != etag_for(*state):
        raise Conflict("It changed after it was shown.", field="expected_revision")


def confirm(request: Request, question: str, stakes: object, **context: Any) -> None:
    """Ask for confirmation, unless the form already confirms exactly these `stakes`, which are JSON values."""
    etag = etag_for(question, stakes)
    if request.POST.get("confirmed") != etag:
        has_changed = "confirmed" in request.POST
        asked = {"etag": etag, "has_changed": has_changed, "sent": sent_fields(request.POST)}
        raise Interruption(only_part(request, show(request, f"questions/{question}", **asked, **context), "question"))
