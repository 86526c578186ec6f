"""A worker's part: stage an upload's chunks out of sight, and once they are embedded, swap them in."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from apps.core import limits
from apps.core.database import atomic_write
from apps.core.errors import Invalid, LimitExceeded
from apps.core.work import work_through
from apps.documents.formats import read_file
from apps.documents.formats.chunks import Chunk, Reading
from apps.documents.models import Document, Upload
from apps.memories.inputs import DEFAULT_CONFIDENCE
from apps.memories.models import STAGED, Action, Memory, Status
from apps.memories.sorts import CHUNK
from apps.memories.writing.changes import create, revise_chunks
from apps.memories.writing.erasing import erase_all
from apps.teams.credentials import SecretRefused


def read_due_uploads() -> None:
    work_through(Upload.objects.filter(staged_count=0).select_related("document"), _read, _give_up)


def publish_embedded_uploads() -> None:
    for upload in Upload.objects.filter(staged_count__gt=0).defer("data").select_related("document"):
        jobs = upload.embedding_jobs()
        if failed := jobs.filter(due_at=None).first():
            upload.error = f"A chunk could not be embedded. {failed.error}"
            _give_up(upload)
        elif not jobs.exists():
            _publish(upload)


def _read(upload: Upload) -> None:
    try:
        _stage(upload, read_file(upload.document.name, bytes(upload.data), upload.chunk_size))
    except (Invalid, LimitExceeded) as refusal:
        if isinstance(refusal, SecretRefused):
            Upload.objects.filter(pk=upload.pk).update(data=b"")
        upload.error = str(refusal)
        _give_up(upload)


@transaction.atomic
def _stage(upload: Upload, reading: Reading) -> None:
    now = timezone.now()
    for start in range(0, len(reading.chunks), limits.BATCH):
        numbered = list(enumerate(reading.chunks[start : start + limits.BATCH], start))
        memories = [_as_memory(upload, chunk, now + timedelta(microseconds=number)) for number, chunk in numbered]
        create(upload.writer, memories)
    # Locked last, so that nobody who deletes or replaces the document waits for all of the above.
    if _lock_if_current(upload):
        Upload.objects.filter(pk=upload.pk).update(
            staged_count=len(reading.chunks), warnings=reading.warnings, error=""
        )
    else:
        transaction.set_rollback(True)


def _as_memory(upload: Upload, chunk: Chunk, moment: datetime) -> Memory:
    document = upload.document
    return Memory(
        team_id=document.team_id,
        end_user=document.end_user,
        document_id=document.pk,
        kind=CHUNK,
        status=STAGED,
        revision=0,
        content=chunk.text,
        heading=chunk.heading,
        metadata={"document": document.name, **chunk.place},
        tags=document.tags,
        source=upload.source,
        confidence=DEFAULT_CONFIDENCE,
        agent_id=upload.writer_agent,
        run_id=upload.run_id,
        proposed_by=upload.writer_name,
        occurred_at=moment,
        created_at=moment,
        updated_at=moment,
    )


@atomic_write
def _publish(upload: Upload) -> None:
    if (document := _lock_if_current(upload)) is None:
        return
    writer = upload.writer
    erase_all(writer, document.chunks())
    revise_chunks(writer, upload.staged_chunks(), Action.CREATED, upload.run_id, status=Status.ACTIVE, tier=upload.tier)
    document.digest, document.chunk_count, document.warnings = upload.digest, upload.staged_count, upload.warnings
    document.source, document.tier, document.status = upload.source, upload.tier, Status.ACTIVE
    document.save_revision()
    Upload.objects.filter(pk=upload.pk).delete()


@atomic_write
def _give_up(upload: Upload) -> None:
    """The file stays, so that it can be retried."""
    if _lock_if_current(upload):
        erase_all(upload.writer, upload.staged_chunks())
        Upload.objects.filter(pk=upload.pk).update(due_at=None, staged_count=0, error=upload.error)


def _lock_if_current(upload: Upload) -> Document | None:
    document = Document.objects.select_for_update().filter(pk=upload.document_id).first()
    is_current = Upload.objects.filter(pk=upload.pk, staged_count=upload.staged_count).exclude(due_at=None).exists()
    return document if is_current else None
