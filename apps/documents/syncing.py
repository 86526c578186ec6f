"""Making a folder's documents equal to its files.

The caller lists the files, with no content. The server renames and removes, and answers with what must be uploaded.
Each document changes in a transaction of its own, so a sync that is interrupted is finished by the next.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import zip_longest
from typing import Annotated
from uuid import UUID

from pydantic import Field

from apps.core import limits
from apps.core.actor import Actor
from apps.core.errors import Conflict, Forbidden, Invalid, NotFound
from apps.core.inputs import Input, Moment, Name, Note, Tags, text
from apps.core.prefetching import grouped
from apps.documents import formats, review
from apps.documents.erasing import delete_document
from apps.documents.models import Document, DocumentState
from apps.documents.reading import DocumentReference, in_own_place
from apps.documents.renaming import date_document, rename_document
from apps.documents.uploading import DEFAULT_CHUNK, DocumentName, replaced_among, upload_digest, was_reverted_for
from apps.memories import trust
from apps.memories.inputs import AnyTier
from apps.memories.models import Status, Tier

_MOST_FORMER_NAMES = 20
_NOT_YOURS = "Only a curator changes a document that is curated or someone else's. Sync with a curator's token."
_OF_ANOTHER_ORIGIN = "A sync from {} has a document of this name. Delete it, or sync into another project."


class File(Input):
    name: DocumentName
    #: None where the file cannot be read. Its document then stays as it is.
    sha256: Name | None
    occurred_at: Moment | None = None
    #: What version control knows it was named before, latest first.
    former_names: Annotated[list[DocumentName], Field(max_length=_MOST_FORMER_NAMES)] = []

    @property
    def digest(self) -> UUID | None:
        return upload_digest(self.sha256, DEFAULT_CHUNK) if self.sha256 else None


class Sync(Input):
    #: The repository, or outside one the folder's whole path.
    origin: Note
    #: Its path within the origin. A sync removes only what one with the same origin and folder has added.
    folder: Annotated[str, text(limits.PATH_CHARACTERS)]
    files: Annotated[list[File], Field(max_length=limits.SYNCED_FILES)]
    tags: Tags | None = None
    tier: AnyTier | None = None
    dry_run: bool = False
    #: It may remove more than half of the folder's documents.
    confirmed: bool = False


class Change(StrEnum):
    NONE = "unchanged"
    ADD = "add"
    REPLACE = "replace"
    RENAME = "rename"
    #: Its content stays, and it gets the sync's tags or tier.
    RELABEL = "relabel"
    REMOVE = "remove"
    #: The document has no file, but another sync or an upload added it, so it is left alone.
    LEFT = "left"
    #: A curator has rejected the document, and a new version of its file does not bring it back.
    STAYS_REJECTED = "rejected"


@dataclass
class Step:
    name: str
    change: Change
    document: Document | None = None
    former_name: str = ""
    needs_upload: bool = False
    #: What the upload should be sent with.
    tags: list[str] = field(default_factory=list)
    tier: Tier | None = None
    #: Why the change cannot be made.
    refusal: str = ""


@dataclass(frozen=True)
class Plan:
    #: One for each file, in their order, and then those for documents that have no file.
    steps: list[Step]
    #: It removes more than half and is not confirmed, so nothing is changed.
    needs_confirmation: bool


def sync_documents(actor: Actor, sync: Sync) -> Plan:
    trust.require_tier(actor, sync.tier or Tier.PROPOSED)
    documents = list(in_own_place(actor).order_by("name"))
    own = [each for each in documents if _was_added_by(sync, each)]
    named = grouped((each.name, each) for each in documents)
    matched = [_document_of(actor, sync, named.get(file.name, [])) for file in sync.files]
    unmatched = set(documents) - set(matched)
    gone = _Gone(sync, [each for each in documents if each in unmatched and each.synced_origin == sync.origin])
    matched = [document or gone.take_renamed(file) for file, document in zip(sync.files, matched, strict=True)]
    unmatched -= set(matched)

    steps = [_step_for(actor, sync, file, document) for file, document in zip(sync.files, matched, strict=True)]
    removals = [
        Step(each.name, Change.REMOVE, each, refusal=_refusal(actor, each)) for each in own if each in unmatched
    ]
    left = [Step(each.name, Change.LEFT) for each in documents if each in unmatched and _is_a_stray(sync, each)]
    plan = Plan([*steps, *removals, *left], needs_confirmation=len(removals) * 2 > len(own) and not sync.confirmed)
    if not (sync.dry_run or plan.needs_confirmation):
        for step, file in zip_longest(plan.steps, sync.files):
            try:
                _carry_out(actor, sync, step, file)
            except (Conflict, Forbidden, Invalid, NotFound) as obstacle:
                step.refusal, step.needs_upload = obstacle.message, False
    return plan


class _Gone:
    """The synced documents whose files have gone.

    One may have been renamed into this folder, which only git can tell.
    """

    def __init__(self, sync: Sync, documents: Sequence[Document]) -> None:
        self._by_name = {each.name: each for each in documents}
        own = (each for each in documents if each.digest and _was_added_by(sync, each))
        self._names_by_digest = grouped((each.digest, each.name) for each in own)

    def take_renamed(self, file: File) -> Document | None:
        for name in [*file.former_names, *(self._names_by_digest.get(file.digest, []) if file.digest else [])]:
            if name in self._by_name and _format_of(name) == _format_of(file.name):
                return self._by_name.pop(name)
        return None


def _format_of(name: str) -> formats.Format | None:
    return formats.FORMATS.get(formats.extension_of(name))


def _was_added_by(sync: Sync, document: Document) -> bool:
    return (document.synced_origin, document.synced_folder) == (sync.origin, sync.folder)


def _is_a_stray(sync: Sync, document: Document) -> bool:
    is_within = (
        document.synced_origin == sync.origin if sync.folder == "." else document.name.startswith(f"{sync.folder}/")
    )
    return is_within and not _was_added_by(sync, document)


def _document_of(actor: Actor, sync: Sync, named: Sequence[Document]) -> Document | None:
    """The document that this sync added, whatever its tags are now, or else the one that an upload would replace."""
    own = (each for each in named if _was_added_by(sync, each))
    return next(own, None) or replaced_among(actor, named, sync.tags)


def _step_for(actor: Actor, sync: Sync, file: File, document: Document | None) -> Step:
    if document is None:
        return Step(file.name, Change.ADD, needs_upload=bool(file.sha256), tags=sync.tags or [], tier=sync.tier)
    step = Step(file.name, Change.NONE, document, tags=sync.tags or actor.tags_of(document))
    step.tier = None if document.is_curated else sync.tier
    was_reverted = was_reverted_for(actor, document)
    if document.status == Status.REJECTED and not was_reverted:
        step.change = Change.STAYS_REJECTED
    elif file.sha256 and (was_reverted or file.digest != _digest_once_ready(document)):
        step.change, step.needs_upload = Change.REPLACE if document.chunk_count else Change.ADD, True
    elif trust.may_change(actor, document) and (_is_retagged(actor, step) or step.tier not in (None, Tier.PROPOSED)):
        step.change = Change.RELABEL
    if document.name != file.name:
        step.needs_upload |= bool(file.sha256 and document.waiting_upload)
        step.change, step.former_name = Change.RENAME, document.name
    if step.needs_upload and document.synced_origin not in ("", sync.origin):
        step.refusal = _OF_ANOTHER_ORIGIN.format(document.synced_origin)
    elif (step.needs_upload and not was_reverted) or step.former_name:
        step.refusal = _refusal(actor, document)
    step.needs_upload &= not step.refusal
    return step


def _is_retagged(actor: Actor, step: Step) -> bool:
    return step.document is not None and step.tags != actor.tags_of(step.document)


def _digest_once_ready(document: Document) -> UUID | None:
    """A version that has failed is sent again, since the cause may have passed."""
    if upload := document.waiting_upload:
        return upload.digest if upload.due_at else None
    return document.digest


def _refusal(actor: Actor, document: Document) -> str:
    return "" if trust.may_change(actor, document) else _NOT_YOURS


def _carry_out(actor: Actor, sync: Sync, step: Step, file: File | None) -> None:
    if not (document := step.document) or step.refusal:
        return
    reference = DocumentReference(id=document.pk)
    if file is None:
        delete_document(actor, reference)
        return
    if step.former_name:
        rename_document(actor, reference, file.name, sync.folder)
    if document.status != Status.ACTIVE or not trust.may_change(actor, document):
        return
    if _is_retagged(actor, step):
        review.retag_document(actor, review.DocumentTags(id=document.pk, tags=step.tags))
    if step.needs_upload or document.state != DocumentState.READY:
        return
    if step.tier not in (None, Tier.PROPOSED):
        review.promote_document(actor, review.DocumentPromotion(id=document.pk, tier=step.tier))
    # A new checkout makes every file look new, so the same content only ever gets an earlier date.
    if file.occurred_at and file.occurred_at < (document.occurred_at or document.updated_at):
        date_document(actor, reference, file.occurred_at)
