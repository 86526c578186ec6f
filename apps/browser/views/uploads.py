"""Taking files in. The page's script sends each by itself, and shows each outcome in that file's row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.template.defaultfilters import pluralize

from apps.browser.addresses import go
from apps.browser.fields import given, list_in
from apps.browser.notices import say
from apps.browser.pages import Request, action, page, show
from apps.browser.projects import in_chosen_project
from apps.browser.refusals import describe, is_htmx
from apps.core.errors import Forbidden, Invalid, LimitExceeded
from apps.documents import uploading
from apps.documents.models import Document, DocumentState
from apps.documents.reading import DocumentReference, SeenDocument, find_document

_SAME = "It is the same as the version that is stored."


@dataclass(frozen=True)
class Outcome:
    text: str
    #: Set once the file has been taken in.
    document: Document | None = None
    #: The documents of its name, if it has yet to be said which one it replaces.
    namesakes: Sequence[Document] = ()
    may_stand_beside: bool = False

    @property
    def is_stored(self) -> bool:
        return self.document is not None and self.document.state != DocumentState.FAILED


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


@page
def outcome(request: Request, id: UUID) -> HttpResponse:
    """A file's row asks for this until a worker has read the file."""
    document = find_document(request.actor, DocumentReference(id=id))
    known = _outcome_of(document) if document else Outcome("It has been deleted.")
    return show(request, "documents/outcome", outcome=known)


@action
def upload_version(request: Request, id: UUID) -> HttpResponse:
    if not (file := request.FILES.get("file")):
        raise Invalid("Choose a file first.")
    seen = SeenDocument(id=id, **given(request.POST, "expected_revision"))
    document = uploading.upload_version(request.actor, seen, _as_new(file, given(request.POST, "password")))
    say(request, _SAME if document.state == DocumentState.READY else _outcome_of(document).text)
    return go("document", id)


def _take(request: Request, file: "UploadedFile[Any]", settings: dict[str, Any]) -> Outcome:
    answer = request.POST.get("replaces")
    try:
        actor = in_chosen_project(request.actor, request.POST)
        new = _as_new(file, settings)
        namesakes, replaced = uploading.documents_named(actor, new.name), uploading.document_replaced_by(actor, new)
        if chosen := next((each for each in namesakes if answer == f"{each.pk}:{each.revision}"), None):
            document = uploading.upload_version(actor, SeenDocument(id=chosen.pk), new)
        elif replaced and len(namesakes) == 1:
            return Outcome(
                "Not stored yet. It replaces the document of this name, and all its chunks.", None, namesakes
            )
        elif replaced or (namesakes and answer != "none"):
            question = "Not stored yet. Is it a new version of a stored document of this name?"
            return Outcome(question, None, namesakes, may_stand_beside=not replaced)
        else:
            document = uploading.upload_file(actor, new)
    except (Invalid, LimitExceeded, Forbidden) as refusal:
        return Outcome(f"Not stored. {refusal.message if refusal.field == 'name' else describe(refusal)}")
    return Outcome(_SAME, document) if document.state == DocumentState.READY else _outcome_of(document)


def _as_new(file: "UploadedFile[Any]", settings: dict[str, Any]) -> uploading.NewFile:
    uploading.require_size(file.size or 0)
    return uploading.NewFile(name=file.name, data=file.read(), **settings)


def _outcome_of(document: Document) -> Outcome:
    chunks = document.chunk_count
    if document.state == DocumentState.READY:
        return Outcome(f"Received, and read into {chunks:,} chunk{pluralize(chunks)}.", document)
    if document.state == DocumentState.FAILED:
        return Outcome(f"It failed. {document.error}{' The earlier version stays in use.' if chunks else ''}", document)
    return Outcome(f"Received.{' The earlier version stays in use until it is read.' if chunks else ''}", document)
