"""A worker's part: stage an upload's chunks out of sight, and once they are embedded, swap them in."""

import tempfile
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import TextField, Value
from django.db.models.functions import MD5, Concat
from django.utils import timezone
from more_itertools import constrained_batches

from apps.core import failures, limits
from apps.core.database import atomic_write, try_lock
from apps.core.errors import Invalid, LimitExceeded
from apps.core.work import logging_errors, work_through
from apps.documents.chunking import Chunk
from apps.documents.extracting import Reading, read_file
from apps.documents.models import Document, Upload
from apps.documents.pins import apply_pins
from apps.index.vectors import reuse_vectors
from apps.memories.inputs import DEFAULT_CONFIDENCE
from apps.memories.memory_types import CHUNK
from apps.memories.models import STAGED, Action, Memory, Status
from apps.memories.writing.changes import create, revise_chunks
from apps.memories.writing.erasing import Override, erase_all
from apps.teams.credentials import SecretRefused, without_secrets

_BATCH_CHARACTERS = 500_000


def read_due_uploads() -> None:
    unread = Upload.objects.filter(staged_count=0).defer("data").select_related("document")
    work_through(unread, _read, _give_up, team="document__team")


def publish_embedded_uploads() -> None:
    staged = Upload.objects.filter(staged_count__gt=0, due_at__isnull=False)
    for upload in staged.defer("data").select_related("document"):
        # Publishing a large upload takes a while, and the workers that come meanwhile must not all wait for it.
        with try_lock("publish", upload.pk) as ours, logging_errors():
            if ours:
                _publish_if_embedded(upload)


def _publish_if_embedded(upload: Upload) -> None:
    jobs = upload.embedding_jobs()
    if failed := jobs.filter(due_at=None).first():
        upload.error = f"A chunk could not be embedded. {failed.error}"
        _give_up(upload)
    elif not jobs.exists():
        _publish(upload)


def _read(upload: Upload) -> None:
    try:
        with tempfile.TemporaryFile() as file:
            file.writelines(upload.data_in_pieces())
            with read_file(upload.document.name, file, upload.chunk_size) as reading:
                _stage(upload, reading)
    except (Invalid, LimitExceeded) as refusal:
        if isinstance(refusal, SecretRefused):
            Upload.objects.filter(pk=upload.pk).update(data=b"")
        upload.error = without_secrets(upload.document.team_id, str(refusal))
        _give_up(upload)


@transaction.atomic
def _stage(upload: Upload, reading: Reading) -> None:
    now = timezone.now()
    drafts = (_as_memory(upload, chunk, now, position) for position, chunk in enumerate(reading.chunks))
    batches = constrained_batches(drafts, _BATCH_CHARACTERS, limits.BATCH, get_len=lambda draft: len(draft.content))
    staged_count = sum(len(create(upload.writer, batch)) for batch in batches)
    reuse_vectors(_unchanged_chunks(upload))
    # The document is locked last, so that nobody who deletes or replaces it waits for all of the above.
    if _lock_if_current(upload):
        # Warnings and errors can quote the file, so secrets are taken out of them.
        warnings = without_secrets(upload.document.team_id, reading.warnings)
        Upload.objects.filter(pk=upload.pk).update(staged_count=staged_count, warnings=warnings, error="")
    else:
        transaction.set_rollback(True)


def _unchanged_chunks(upload: Upload) -> dict[UUID, UUID]:
    """For each staged chunk whose text the version in use has too, that version's chunk."""
    text = MD5(Concat("heading", Value("\n"), "content", output_field=TextField()))
    in_use = dict(upload.document.chunks().values_list(text, "pk"))
    staged = upload.staged_chunks().values_list(text, "pk") if in_use else []
    return {pk: in_use[digest] for digest, pk in staged if digest in in_use}


def _as_memory(upload: Upload, chunk: Chunk, now: datetime, position: int) -> Memory:
    document = upload.document
    # Each chunk is dated a moment after the last, which keeps them in the file's order.
    offset = timedelta(microseconds=position)
    return Memory(
        team_id=document.team_id,
        end_user=document.end_user,
        project=document.project,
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
        occurred_at=(upload.occurred_at or now) + offset,
        created_at=now + offset,
        updated_at=now + offset,
    )


@atomic_write
def _publish(upload: Upload) -> None:
    if (document := _lock_if_current(upload)) is None:
        return
    writer = upload.writer
    erase_all(writer, document.chunks(), Override.NEW_VERSION_OF_A_DOCUMENT)
    revise_chunks(writer, upload.staged_chunks(), Action.CREATED, upload.run_id, status=Status.ACTIVE, tier=upload.tier)
    document.digest, document.chunk_count, document.warnings = upload.digest, upload.staged_count, upload.warnings
    document.source, document.tier, document.status = upload.source, upload.tier, Status.ACTIVE
    document.occurred_at = upload.occurred_at
    apply_pins(writer, document, upload.run_id)
    document.save_revision()
    Upload.objects.filter(pk=upload.pk).delete()


@atomic_write
def _give_up(upload: Upload) -> None:
    """Mark an upload as failed and erase its staged chunks. Its row stays, so that it can be retried."""
    if _lock_if_current(upload):
        erase_all(upload.writer, upload.staged_chunks())
        Upload.objects.filter(pk=upload.pk).update(due_at=None, staged_count=0, error=upload.error)
        failures.report(upload.document.team_id, "document", [upload.document_id])


def _lock_if_current(upload: Upload) -> Document | None:
    document = Document.objects.select_for_update().filter(pk=upload.document_id).first()
    is_current = Upload.objects.filter(pk=upload.pk, staged_count=upload.staged_count).exclude(due_at=None).exists()
    return document if is_current else None
