from collections.abc import Iterator, Sequence
from functools import partial
from uuid import UUID

from django.db.models import Count, QuerySet

from apps.core.actor import Actor
from apps.core.database import atomic_write, lock_rows
from apps.core.errors import Conflict
from apps.documents.models import Document, DocumentState, Upload
from apps.documents.reading import DocumentReference, lock_document, reachable
from apps.memories import trust
from apps.memories.filters import scope_asked_for, work_matching
from apps.memories.history.writes import PendingWork, WorkKind, Writes
from apps.memories.inputs import MemoryFilter
from apps.memories.models import STAGED, Memory
from apps.memories.writing.erasing import erase_all
from apps.teams import audit

_UPLOAD_LOOKUPS = {
    "agent_id": "upload__writer_agent",
    "run_id": "upload__run_id",
    "source": "upload__source",
    "document_id": "pk",
    "end_user_id": "end_user",
    "tags": "tags__overlap",
    "project": "project",
}


@atomic_write
def delete_document(actor: Actor, reference: DocumentReference) -> int:
    """Delete a document, and give the number of chunks that went with it."""
    document = lock_document(actor, reference)
    trust.require_change(actor, document)
    discard_upload(actor, document)
    deleted = erase_all(actor, document.chunks())
    Document.objects.filter(pk=document.pk).delete()
    audit.record(actor, "document.deleted", [document.pk])
    return deleted


@atomic_write
def dismiss_failed_upload(actor: Actor, reference: DocumentReference) -> Document:
    """Forget a version that could not be read. An earlier one stays in use."""
    document = lock_document(actor, reference)
    trust.require_change(actor, document)
    if document.state != DocumentState.FAILED:
        raise Conflict("Only a version that has failed can be dismissed.")
    _cancel_upload(actor, document)
    return document


def discard_upload(actor: Actor, document: Document) -> None:
    if upload := document.waiting_upload:
        erase_all(actor, upload.staged_chunks())
        Upload.objects.filter(pk=upload.pk).delete()


def on_clearing(actor: Actor, wanted: MemoryFilter) -> None:
    """Discard the waiting uploads that match a deletion's filter, which would bring back what it erases."""
    waiting = Document.objects.filter(scope_asked_for(actor, wanted).filter(Document), upload__isnull=False)
    matching = waiting.filter(work_matching(actor, wanted, _UPLOAD_LOOKUPS)).values("pk")
    for pk in lock_rows(Document.objects.filter(pk__in=matching)):
        document = lock_document(actor, DocumentReference(id=pk))
        if trust.may_change(actor, document):
            _cancel_upload(actor, document)


def pending_uploads(actor: Actor, writes: Writes) -> Iterator[PendingWork]:
    theirs = reachable(actor).filter(writes.whose(), upload__in=Upload.objects.filter(writes.work))
    for document in theirs.filter(pk__in=lock_rows(theirs, to_delete=True)).order_by("pk"):
        cancel = partial(_cancel_upload, actor, document)
        yield PendingWork(WorkKind.UPLOAD, document.pk, document.name, document.upload.asked_at, cancel)


def _cancel_upload(actor: Actor, document: Document) -> None:
    discard_upload(actor, document)
    Document.objects.filter(pk=document.pk, chunk_count=0).delete()
    audit.record(actor, "document.upload_discarded", [document.pk])


def on_erasure(actor: Actor, memory_ids: Sequence[UUID]) -> None:
    """A document that loses chunks no longer equals its file, and one that loses them all is gone."""
    chunks = Memory.objects.filter(pk__in=memory_ids, document_id__isnull=False).exclude(status=STAGED)
    lost = dict(chunks.values_list("document_id").annotate(Count("pk")))
    for document in Document.objects.filter(pk__in=lost).order_by("pk").select_for_update():
        document.chunk_count -= lost[document.pk]
        document.digest = None
        if document.chunk_count or Upload.objects.filter(document=document).exclude(due_at=None).exists():
            document.save()
        else:
            document.delete()


def names_of_emptied(memories: QuerySet[Memory]) -> list[str]:
    lost = dict(memories.filter(document_id__isnull=False).values_list("document_id").annotate(Count("pk")))
    documents = Document.objects.filter(pk__in=lost).exclude(upload__due_at__isnull=False).order_by("name")
    return [document.name for document in documents if document.chunk_count == lost[document.pk]]


def lock_documents_of(memories: Sequence[Memory]) -> list[UUID]:
    if ids := {memory.document_id for memory in memories if memory.document_id}:
        lock_rows(Document.objects.filter(pk__in=ids), to_delete=True)
    return []
