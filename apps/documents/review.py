"""A document is reviewed as a whole: each change goes to all its chunks."""

from typing import Any
from uuid import UUID

from django.db import IntegrityError

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Conflict
from apps.core.inputs import Note, Tags
from apps.core.projects import TEAM_WIDE, ProjectOrTeamWide
from apps.documents.models import Document, DocumentState
from apps.documents.pins import apply_pins
from apps.documents.reading import SeenDocument, lock_document
from apps.memories import trust
from apps.memories.inputs import CuratedTier
from apps.memories.models import REVERTED, WAS_REVERTED, Action, Status, Tier
from apps.memories.writing.changes import revise_chunks
from apps.teams import audit
from apps.teams.credentials import refuse_secret_names


class DocumentPromotion(SeenDocument):
    tier: CuratedTier


class DocumentRejection(SeenDocument):
    reason: Note = ""


class DocumentMove(SeenDocument):
    project: ProjectOrTeamWide = TEAM_WIDE


class DocumentTags(SeenDocument):
    tags: Tags


@atomic_write
def promote_document(actor: Actor, promotion: DocumentPromotion) -> Document:
    actor.require(Role.CURATOR, "review documents")
    changes = {"tier": promotion.tier, "status": Status.ACTIVE}
    return _change(actor, lock_document(actor, promotion), Action.PROMOTED, changes, rejection_reason="")


@atomic_write
def reject_document(actor: Actor, rejection: DocumentRejection) -> Document:
    actor.require(Role.CURATOR, "review documents")
    document, changes = lock_document(actor, rejection), {"status": Status.REJECTED}
    # A document that was only reverted can still be rejected, which then keeps it out for good.
    if rejection.reason != REVERTED:
        reverted = document.chunks().filter(WAS_REVERTED)
        revise_chunks(actor, reverted, Action.REJECTED, rejection_reason=rejection.reason)
    return _change(actor, document, Action.REJECTED, changes, rejection_reason=rejection.reason)


@atomic_write
def return_to_review(actor: Actor, seen: SeenDocument) -> Document:
    """Take back a document's promotion or rejection, which makes it a proposal again."""
    actor.require(Role.CURATOR, "review documents")
    changes = {"tier": Tier.PROPOSED, "status": Status.ACTIVE}
    return _change(actor, lock_document(actor, seen), Action.RESTORED, changes, rejection_reason="")


def on_revert(actor: Actor, document_id: UUID, reason: str) -> None:
    reject_document(actor, DocumentRejection(id=document_id, reason=reason))


@atomic_write
def retag_document(actor: Actor, wanted: DocumentTags) -> Document:
    document = lock_document(actor, wanted)
    trust.require_change(actor, document)
    try:
        return _change(actor, document, Action.EDITED, {"tags": actor.scope.tags_to_write(wanted.tags, document.tags)})
    except IntegrityError:
        raise Conflict("Another document has this name and these tags. Delete one of the two.", field="tags") from None


@atomic_write
def move_document(actor: Actor, move: DocumentMove) -> Document:
    actor.require(Role.CURATOR, "move documents between projects")
    document = lock_document(actor, move)
    if document.synced_folder and move.project != document.project:
        raise Conflict(
            "Its folder's next sync would add it again. Sync the folder into the other project, and delete it here."
        )
    refuse_secret_names(actor.team_id, project=move.project)
    try:
        return _change(actor, document, Action.EDITED, {"project": move.project})
    except IntegrityError:
        raise Conflict("Another document there has this name and these tags. Delete one of the two.") from None


def _change(actor: Actor, document: Document, action: Action, changes: dict[str, Any], **of_chunks: str) -> Document:
    if document.state == DocumentState.PENDING:
        raise Conflict("A new version is on its way, which you have not seen. Try again when it is ready.")
    if any(getattr(document, name) != value for name, value in changes.items()):
        vars(document).update(changes)
        apply_pins(actor, document)
        document.save_revision()
        but_status = {name: value for name, value in changes.items() if name != "status"}
        superseded = document.chunks().filter(status=Status.SUPERSEDED)
        revise_chunks(actor, document.chunks().exclude(status=Status.SUPERSEDED), action, **changes, **of_chunks)
        revise_chunks(actor, superseded, action, **but_status)
        audit.record(actor, f"document.{action}", [document.pk])
    return document
