from collections.abc import Sequence
from uuid import UUID

from django.db.models import Count

from apps.core.actor import Actor
from apps.core.database import atomic_write
from apps.documents.models import Document, Upload
from apps.documents.reading import DocumentReference, lock_document
from apps.memories import trust
from apps.memories.models import STAGED, Memory
from apps.memories.writing.erasing import erase_all
from apps.teams import audit


@atomic_write
def delete_document(actor: Actor, reference: DocumentReference) -> int:
    """Gives the number of chunks that went with it."""
    document = lock_document(actor, reference)
    trust.require_change(actor, document)
    discard_upload(actor, document)
    deleted = erase_all(actor, document.chunks())
    Document.objects.filter(pk=document.pk).delete()
    audit.record(actor, "document.deleted", [document.pk])
    return deleted


def discard_upload(actor: Actor, document: Document) -> None:
    if upload := document.waiting_upload:
        erase_all(actor, upload.staged_chunks())
        Upload.objects.filter(pk=upload.pk).delete()


def follow_erasure(actor: Actor, memory_ids: Sequence[UUID]) -> None:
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
