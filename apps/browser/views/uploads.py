"""Taking files in. The page's script sends each by itself, and shows each outcome in that file's row."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse

from apps.browser.addresses import go
from apps.browser.fields import given, list_in
from apps.browser.pages import Request, action, show
from apps.browser.refusals import describe, is_htmx
from apps.core.errors import Forbidden, Invalid, LimitExceeded
from apps.documents import uploading
from apps.documents.models import Document, DocumentState


@dataclass(frozen=True)
class Outcome:
    text: str
    is_stored: bool = False
    #: The document that it would replace, if that has yet to be confirmed.
    replaces: Document | None = None


@action
def upload(request: Request) -> HttpResponse:
    settings = given(request.POST, "tier", "chunk_size", "password") | {"tags": list_in(request.POST, "tags") or None}
    files = request.FILES.getlist("files")
    if not files:
        raise Invalid("Choose a file first.")
    outcomes = [_take(request, file, settings) for file in files]
    if is_htmx(request):
        return show(request, "documents/outcome", outcome=outcomes[0])
    for file, outcome in zip(files, outcomes, strict=True):
        messages.add_message(
            request, messages.SUCCESS if outcome.is_stored else messages.ERROR, f"{file}: {outcome.text}"
        )
    return go("documents")


def _take(request: Request, file: "UploadedFile[Any]", settings: dict[str, Any]) -> Outcome:
    try:
        uploading.require_size(file.size or 0)
        new = uploading.NewFile(name=file.name, data=file.read(), **settings)
        older = uploading.document_replaced_by(request.actor, new)
        if older and request.POST.get("replaces") != f"{older.pk}:{older.revision}":
            return Outcome("Not stored yet. It replaces the document of this name, and all its chunks.", replaces=older)
        document = uploading.upload_file(request.actor, new)
    except (Invalid, LimitExceeded, Forbidden) as refusal:
        return Outcome(f"Not stored. {refusal.message if refusal.field == 'name' else describe(refusal)}")
    if document.state == DocumentState.READY:
        return Outcome("It is the same as the version that is stored.", is_stored=True)
    return Outcome("Received. The earlier version stays in use until it is read." if older else "Received.", True)
