"""Taking a file in. It is in Postgres when the call returns, and a worker does the rest."""

import base64
import hashlib
import unicodedata
from collections.abc import Sequence
from typing import Annotated
from uuid import UUID

from django.utils import timezone
from pydantic import AfterValidator, Field, SecretStr

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.background import send_after_commit
from apps.core.database import atomic_write, lock
from apps.core.errors import Conflict, Forbidden, Invalid, LimitExceeded, NotFound
from apps.core.ids import digest_of
from apps.core.inputs import Input, Moment, Note, OptionalName, Tags, count, text
from apps.documents import formats
from apps.documents.erasing import discard_upload
from apps.documents.extracting import decrypt_pdf
from apps.documents.formats.text import decode
from apps.documents.models import Document, DocumentState, Upload
from apps.documents.reading import (
    DocumentReference,
    SeenDocument,
    find_document,
    in_own_place,
    lock_document,
    reachable,
)
from apps.documents.review import DocumentPromotion, promote_document
from apps.memories import trust
from apps.memories.inputs import AnyTier, Source
from apps.memories.models import WAS_REVERTED, Status, Tier
from apps.memories.writing.erasing import erase_all
from apps.teams import audit
from apps.teams.credentials import refuse_secret_names, screened
from apps.teams.models import Policy, SecretPolicy

SMALLEST_CHUNK = 16
DEFAULT_CHUNK = 512
#: Part of an upload's digest, so that a file that an earlier version read differently is read again.
_READERS_VERSION = 3
_TASK = "apps.documents.tasks.read_uploads"


def _composed(name: str) -> str:
    """macOS spells accents in file names as separate marks."""
    return unicodedata.normalize("NFC", name.strip())


DocumentName = Annotated[str, text(limits.SOURCE_CHARACTERS), AfterValidator(_composed)]


class _Settings(Input):
    name: DocumentName
    source: Source = ""
    chunk_size: Annotated[int, Field(ge=SMALLEST_CHUNK), count(limits.CHUNK_TOKENS)] = DEFAULT_CHUNK
    tier: AnyTier | None = None
    tags: Tags | None = None
    run_id: OptionalName = ""
    password: SecretStr | None = None
    #: When it was written. Its chunks are dated by this, or else by the upload.
    occurred_at: Moment | None = None
    #: Set by a sync. They are recorded on a new document, which that sync may then remove.
    synced_origin: Note = ""
    synced_folder: Note = ""


class NewFile(_Settings):
    data: bytes = Field(repr=False)


class NewKnowledge(_Settings):
    #: The text itself or, for a PDF or an Office file, its bytes in base64.
    content: Annotated[str, text(limits.REQUEST_BYTES)] = Field(repr=False)


def upload_knowledge(actor: Actor, new: NewKnowledge) -> Document:
    file_format = formats.format_of(new.name)
    # A byte order mark overrules the encoding that a web page names for itself.
    encoding = "utf-8-sig" if file_format == formats.HTML else "utf-8"
    data = _from_base64(new.content, file_format) if file_format.is_binary else new.content.encode(encoding)
    return upload_file(actor, NewFile(**new.model_dump(exclude={"content"}), data=data))


def upload_file(actor: Actor, new: NewFile) -> Document:
    trust.require_tier(actor, new.tier or Tier.PROPOSED)
    file_format = formats.format_of(new.name)
    require_size(len(new.data))
    names = new.model_dump(include={"name", "tags", "run_id", "synced_origin", "synced_folder"})
    refuse_secret_names(actor.team_id, **names, project=actor.project)
    new = new.model_copy(update={"source": screened(actor.team_id, new.source, "source")})
    if not new.data or (file_format.is_plain and not decode(new.data).strip()):
        raise Invalid("The file is empty.")
    if file_format.is_plain:  # The text of other formats is screened as it is read.
        return _record(actor, new, _screened_file(actor, new.data))
    if file_format == formats.PDF and new.password:
        return _record(actor, new, decrypt_pdf(new.data, new.password.get_secret_value()))
    return _record(actor, new, new.data)


def _screened_file(actor: Actor, data: bytes) -> bytes:
    """Screen a plain file for secrets before it is stored, and before a chunk's end can cut a secret in two."""
    if Policy.of(actor.team_id).secrets == SecretPolicy.FLAG:
        return data
    text = decode(data)
    clean = screened(actor.team_id, text, "content")
    return data if clean == text else clean.encode()


def require_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise LimitExceeded(f"The file has {size:,} bytes; the limit is {limits.UPLOAD_BYTES // 2**20} MB. Split it.")


@atomic_write
def retry_document(actor: Actor, reference: DocumentReference) -> Document:
    document = lock_document(actor, reference)
    trust.require_change(actor, document)
    if document.state != DocumentState.FAILED:
        raise Conflict("Only a document that has failed can be retried.")
    if Upload.objects.filter(document=document, data=b"").exists():
        raise Conflict("Its file was not kept, since it held a secret. Take that out, and upload it again.")
    # Staged chunks are left behind if the uploader's token was revoked while they were being embedded.
    erase_all(actor, document.upload.staged_chunks())
    Upload.objects.filter(document=document).update(due_at=timezone.now(), attempts=0, error="", staged_count=0)
    send_after_commit(_TASK)
    return reachable(actor).get(pk=document.pk)


def _from_base64(content: str, file_format: formats.Format) -> bytes:
    try:
        return base64.b64decode("".join(content.split()), validate=True)
    except ValueError:
        cure = "For its text, end the name in .txt."
        raise Invalid(f"{file_format.name} files must be sent as base64. {cure}", field="content") from None


@atomic_write
def _record(actor: Actor, new: NewFile, data: bytes) -> Document:
    lock("document", actor.team_id, new.name)
    document = _document_meant(actor, new)
    file_hash = hashlib.sha256(new.data).hexdigest()
    digest = upload_digest(file_hash, new.chunk_size)
    waiting = document.waiting_upload
    if waiting and waiting.due_at and waiting.digest == digest:
        return document
    if was_reverted_for(actor, document):
        return _queue(actor, new, data, digest, document, new.tier or Tier.PROPOSED)
    was_read_the_old_way = document.digest in (
        digest_of(file_hash, new.chunk_size),
        digest_of(file_hash, new.chunk_size, 2),
    )
    may_read_again = document.status == Status.ACTIVE and trust.may_change(actor, document)
    if document.digest == digest or (was_read_the_old_way and not may_read_again):
        return _keep_current_version(actor, document, new.tier)
    if not trust.may_change(actor, document):
        raise Forbidden("Only a curator replaces a document that is curated, rejected or someone else's.", field="name")
    return _queue(actor, new, data, digest, document, new.tier or document.tier)


def upload_digest(file_hash: str, chunk_size: int) -> UUID:
    return digest_of(file_hash, chunk_size, _READERS_VERSION)


def was_reverted_for(actor: Actor, document: Document) -> bool:
    """Whether the document was reverted and this actor could change it before.

    If so, the actor may propose it again.
    """
    is_theirs = actor.has(Role.CURATOR) or trust.owns(actor, document)
    return is_theirs and document.status == Status.REJECTED and document.chunks().filter(WAS_REVERTED).exists()


def _queue(actor: Actor, new: NewFile, data: bytes, digest: UUID, document: Document, tier: Tier | str) -> Document:
    discard_upload(actor, document)
    Upload.objects.create(
        **Upload.writer_fields(actor),
        document=document,
        data=data,
        digest=digest,
        source=new.source or document.source,
        tier=tier,
        run_id=new.run_id,
        occurred_at=new.occurred_at,
        chunk_size=new.chunk_size,
        due_at=timezone.now(),
    )
    audit.record(actor, "document.uploaded", [document.pk])
    send_after_commit(_TASK)
    return reachable(actor).get(pk=document.pk)


@atomic_write
def upload_version(actor: Actor, seen: SeenDocument, new: NewFile) -> Document:
    """Make a file a document's next version, whatever the file is named. The document keeps its name and its tags."""
    document = find_document(actor, seen)
    if document is None:
        raise NotFound("No document has this id.", field="id")
    lock("document", actor.team_id, document.name)
    lock_document(actor, seen)
    if (needed := formats.format_of(document.name)) != formats.format_of(new.name):
        raise Invalid(f"A new version of {document.name} must also be a {needed.name} file.")
    as_version = new.model_copy(update={"name": document.name, "tags": actor.tags_of(document)})
    return upload_file(actor.acting_for(document.end_user).working_in(document.project), as_version)


def documents_named(actor: Actor, name: str) -> list[Document]:
    """In any case, since a file's name often changes so on its way."""
    return list(in_own_place(actor).filter(name__iexact=name).order_by("created_at"))


def document_replaced_by(actor: Actor, new: NewFile) -> Document | None:
    return replaced_among(actor, list(in_own_place(actor).filter(name=new.name)), new.tags)


def replaced_among(actor: Actor, named: Sequence[Document], given_tags: list[str] | None) -> Document | None:
    """Of documents with one name, that with these tags. With no tags given, the uploader's only one will do."""
    tags = actor.scope.tags_to_write(given_tags)
    own = [
        each
        for each in named
        if (actor.end_user or each.proposed_by == actor.name) and actor.tags_of(each) == each.tags
    ]
    only_own = own[0] if len(own) == 1 and not given_tags else None
    return next((each for each in named if each.tags == tags), only_own)


def _document_meant(actor: Actor, new: NewFile) -> Document:
    if document := document_replaced_by(actor, new):
        return lock_document(actor, DocumentReference(id=document.pk))
    tags = actor.scope.tags_to_write(new.tags)
    if Document.objects.filter(**actor.scope.own, project=actor.project, name=new.name, tags=tags).exists():
        raise Conflict("Is taken by a document that you cannot see. Choose another.", field="name")
    return Document.objects.create(
        **actor.scope.own,
        project=actor.project,
        name=new.name,
        synced_origin=new.synced_origin,
        synced_folder=new.synced_folder,
        source=new.source or new.name,
        tags=tags,
        tier=new.tier or Tier.PROPOSED,
        proposed_by=actor.name,
    )


def _keep_current_version(actor: Actor, document: Document, tier: Tier | None) -> Document:
    if trust.may_change(actor, document):
        discard_upload(actor, document)
    if tier and tier != Tier.PROPOSED:
        promote_document(actor, DocumentPromotion(id=document.pk, tier=tier))
    return reachable(actor).get(pk=document.pk)
