from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse

from apps.browser.fields import given, list_in, paging_in
from apps.browser.pages import Request, action, describe, done, found, go, page, show, wants
from apps.core.errors import Forbidden, Invalid, LimitExceeded
from apps.documents import erasing, reading, review, uploading
from apps.documents.models import DocumentState
from apps.memories import trust
from apps.memories.models import Tier
from apps.memories.stats.census import tags_in_use


@page
def index(request: Request) -> HttpResponse:
    listed = reading.list_documents(request.actor, reading.DocumentFilter(), paging_in(request.GET))
    template = "documents/list" if wants(request, "documents") else "documents/index"
    is_busy = any(document.state == DocumentState.PENDING for document in listed.rows)
    return show(request, template, page=listed, is_busy=is_busy, tiers=Tier.values)


@page
def detail(request: Request, id: UUID) -> HttpResponse:
    actor, reference = request.actor, reading.DocumentReference(id=id)
    document = found(reading.find_document(actor, reference), "document")
    return show(
        request,
        "documents/detail",
        document=document,
        may_change=trust.may_change(actor, document),
        page=reading.list_chunks(actor, reference, paging_in(request.GET)),
        tags=sorted({*tags_in_use(actor), *document.tags}),
        tiers=Tier.values[1:],
    )


@action
def upload(request: Request) -> HttpResponse:
    """A file that is refused does not stop the others."""
    settings = given(request.POST, "tier", "chunk_size", "password") | {"tags": list_in(request.POST, "tags") or None}
    if "files" not in request.FILES:
        raise Invalid("Choose a file first.")
    for file in request.FILES.getlist("files"):
        try:
            uploading.require_size(file.size or 0)
            uploading.upload_file(request.actor, uploading.NewFile(name=file.name, data=file.read(), **settings))
        except (Invalid, LimitExceeded, Forbidden) as refusal:
            messages.error(request, f"{file.name} was not stored. {describe(refusal)}")
    return go("documents")


@action
def decide(request: Request, id: UUID) -> HttpResponse:
    seen, verdict = given(request.POST, "expected_revision") | {"id": id}, request.POST.get("verdict")
    if verdict == "reject":
        review.reject_document(request.actor, review.DocumentRejection(**seen))
        return done(request, "Rejected, with all its chunks.")
    review.promote_document(request.actor, review.DocumentPromotion(**seen, tier=verdict))
    return done(request, "Promoted, with all its chunks.")


@action
def retag(request: Request, id: UUID) -> HttpResponse:
    wanted = review.DocumentTags(id=id, tags=list_in(request.POST, "tags"), **given(request.POST, "expected_revision"))
    review.retag_document(request.actor, wanted)
    return done(request, "Tags saved.")


@action
def retry(request: Request, id: UUID) -> HttpResponse:
    uploading.retry_document(request.actor, reading.DocumentReference(id=id))
    return done(request, "Trying again.", "documents")


@action
def delete(request: Request, id: UUID) -> HttpResponse:
    erasing.delete_document(request.actor, reading.DocumentReference(id=id))
    messages.success(request, "Deleted the document and its chunks.")
    return go("documents")
