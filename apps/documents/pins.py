"""Pinning a document or a section. The document keeps the pin, so that it passes to each new version's chunks."""

from collections.abc import Collection
from typing import Annotated
from uuid import UUID

from pydantic import Field

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Invalid, NotFound
from apps.core.inputs import Note
from apps.documents.models import Document
from apps.documents.reading import SeenDocument, lock_document
from apps.memories.models import Action, Memory, Status
from apps.memories.writing.changes import revise_chunks
from apps.teams import audit

#: The headings that lead to a section, outermost first. None at all is the whole document.
Section = list[str]
_PIN_HAS_ENDED = "The section {!r} was pinned, and this version does not have it. Pin whatever takes its place."


class DocumentPinning(SeenDocument):
    #: The section's own heading, after as many of those above it as it takes to tell it from others.
    section: Annotated[list[Note], Field(max_length=limits.TAGS)] = []
    pinned: bool = True


@atomic_write
def pin_document(actor: Actor, pinning: DocumentPinning) -> Document:
    actor.require(Role.CURATOR, "pin documents")
    document = lock_document(actor, pinning)
    if pinning.pinned and not may_be_pinned(document):
        raise Invalid("Only a document that is curated and in use can be pinned. Promote it first.")
    section = _section_meant(pinning.section, _headings_of(document).values())
    if section is None:
        raise NotFound("No section has this heading, or several do. Give the headings above it too.", field="section")
    others = [each for each in document.pinned_sections if not _is_within(each, section)]
    is_covered = any(_is_within(section, each) for each in others)
    if is_covered and not pinning.pinned:
        raise Invalid("It is pinned as part of the whole document, or of a larger section. Unpin that.")
    wanted = [*others, section] if pinning.pinned and not is_covered else others
    if wanted != document.pinned_sections:
        document.pinned_sections = wanted
        _mark_chunks(actor, document)
        document.save_revision()
        audit.record(actor, "document.edited", [document.pk])
    return document


def pin_section_of(actor: Actor, chunk: Memory, pinned: bool) -> None:
    section = chunk.metadata.get("headings", [])
    pinning = DocumentPinning(id=chunk.document_id, section=section, pinned=pinned)
    if not section and any(_headings_of(lock_document(actor, pinning)).values()):
        raise Invalid("This part stands under no heading, so it is no section. Pin the whole document.")
    pin_document(actor, pinning)


def apply_pins(actor: Actor, document: Document, run_id: str = "") -> None:
    """Pin the chunks again after a new version or a review.

    A pin ends if its section goes, or its document is not curated.
    """
    if document.pinned_sections:
        headings = _headings_of(document).values()
        found = [(each, _section_after_an_edit(each, headings)) for each in document.pinned_sections]
        document.warnings += [_PIN_HAS_ENDED.format(old[-1]) for old, new in found if new is None]
        document.pinned_sections = [new for _, new in found if new is not None and may_be_pinned(document)]
        _mark_chunks(actor, document, run_id)


def may_be_pinned(document: Document) -> bool:
    return document.is_curated and document.status == Status.ACTIVE


def _headings_of(document: Document) -> dict[UUID, Section]:
    return {pk: headings or [] for pk, headings in document.chunks().values_list("pk", "metadata__headings")}


def _is_within(headings: Section, section: Section) -> bool:
    return headings[: len(section)] == section


def _section_meant(ending: Section, of_chunks: Collection[Section]) -> Section | None:
    if not ending or any(_is_within(headings, ending) for headings in of_chunks):
        return ending
    sections = {tuple(headings[:depth]) for headings in of_chunks for depth in range(1, len(headings) + 1)}
    matching = [list(each) for each in sections if list(each[-len(ending) :]) == ending]
    return matching[0] if len(matching) == 1 else None


def _section_after_an_edit(section: Section, of_chunks: Collection[Section]) -> Section | None:
    """The same section, also where the document's title has been reworded."""
    same = _section_meant(section, of_chunks)
    return _section_meant(section[1:], of_chunks) if same is None and len(section) > 1 else same


def _mark_chunks(actor: Actor, document: Document, run_id: str = "") -> None:
    sections, chunks = document.pinned_sections, document.chunks()
    ids = [
        pk for pk, headings in _headings_of(document).items() if any(_is_within(headings, each) for each in sections)
    ]
    revise_chunks(actor, chunks.filter(pk__in=ids, is_pinned=False), Action.EDITED, run_id, is_pinned=True)
    revise_chunks(actor, chunks.filter(is_pinned=True).exclude(pk__in=ids), Action.EDITED, run_id, is_pinned=False)
