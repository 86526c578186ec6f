from datetime import datetime
from typing import Any

import strawberry
from strawberry import ID, UNSET, Parent

from apps.documents import erasing, models, pins, reading, review, uploading
from apps.documents.models import DocumentState
from apps.documents.reading import DocumentReference
from apps.graphql_api.common import Connection, DeleteResult, Tagged
from apps.graphql_api.memories.types import Memory, Status, Tier
from apps.graphql_api.support import Info, describe_enum, field, given, optional, paging, text_or_null

describe_enum(
    DocumentState,
    "How a document's latest upload is getting on.",
    PENDING="It is being read or embedded. Any earlier version is still in use.",
    READY="Every chunk is stored and embedded.",
    FAILED="It could not be used; see `error`. Any earlier version is still in use.",
)


@strawberry.type(description="An uploaded file, whose chunks are memories.")
class Document(Tagged):
    id: ID = field("Its id, which stays the same from version to version.")
    name: str = field("Its name.")
    project: str | None = text_or_null("project", "The project that it belongs to. Null where it is team-wide.")
    pinned_sections: list[list[str]] = field("The headings that lead to each. An empty list is the whole document.")
    source: str = field("Its chunks' source.")
    tier: Tier = field("Its chunks' tier.")
    status: Status = field("ACTIVE or REJECTED.")
    proposed_by: str = field("Its owner.")
    state: DocumentState = field("READY once every chunk is stored and embedded.")
    progress: float = field("Of its latest upload, from 0 to 1.")
    error: str | None = text_or_null("error", "Why its latest upload failed.")
    warnings: list[str] = field("What was left out of the current version, such as scanned pages.")
    chunk_count: int = field("How many chunks the current version has.")
    revision: int = field("Counts its versions and reviews. Pass it as `expectedRevision`.")
    created_at: datetime = field("When it was first uploaded.")
    updated_at: datetime = field("When it last changed.")

    @field("Its chunks, in the file's order.")
    @staticmethod
    def chunks(
        document: Parent[models.Document], info: Info, first: int = 20, after: str | None = UNSET
    ) -> Connection[Memory]:
        return Connection(page=reading.chunks_of(info.context.actor, document, paging(first, after)))


@strawberry.input(description="A document to store.")
class KnowledgeInput:
    name: str = field("Its ending picks the format: .pdf, .docx, .xlsx, .pptx, .html, .eml, .md, .csv, or else text.")
    content: str = field("The text or, for a PDF or an Office file, its bytes in base64.")
    source: str | None = optional("Its chunks' source; the name by default.")
    chunk_size: int | None = optional("In tokens; 512 by default.")
    tier: Tier | None = optional("PROPOSED by default; a new version keeps the document's.")
    tags: list[str] | None = optional("The same name with other tags is another document.")
    run_id: ID | None = optional("The run that is writing.")
    occurred_at: datetime | None = optional("When it was written; now by default.")
    password: str | None = optional("Opens a protected PDF, and is not kept.")


@strawberry.type
class Query:
    @field("One document; null if there is none that you can see.", graphql_type=Document | None)
    def document(self, info: Info, id: ID) -> Any:
        return reading.find_document(info.context.actor, DocumentReference(id=id))

    @field("Documents, newest first.")
    def documents(
        self, info: Info, needs_review: bool = False, first: int = 20, after: str | None = UNSET
    ) -> Connection[Document]:
        wanted = reading.DocumentFilter(needs_review=needs_review)
        return Connection(page=reading.list_documents(info.context.actor, wanted, paging(first, after)))


@strawberry.type
class Mutation:
    @field("Store a document, or its next version. Files can go to POST /api/v1/documents.", graphql_type=Document)
    def upload_knowledge(self, info: Info, input: KnowledgeInput) -> Any:
        return uploading.upload_knowledge(info.context.actor, uploading.NewKnowledge(**given(input)))

    @field("Try a failed upload again.", graphql_type=Document)
    def retry_document(self, info: Info, id: ID) -> Any:
        return uploading.retry_document(info.context.actor, DocumentReference(id=id))

    @field("Move all of a document into a curated tier. For curators.", graphql_type=Document)
    def promote_document(self, info: Info, id: ID, tier: Tier, expected_revision: int | None = UNSET) -> Any:
        promotion = review.DocumentPromotion(**given(id=id, tier=tier, expected_revision=expected_revision))
        return review.promote_document(info.context.actor, promotion)

    @field("Take all of a document out of search and context. For curators.", graphql_type=Document)
    def reject_document(
        self, info: Info, id: ID, reason: str | None = UNSET, expected_revision: int | None = UNSET
    ) -> Any:
        rejection = review.DocumentRejection(**given(id=id, reason=reason, expected_revision=expected_revision))
        return review.reject_document(info.context.actor, rejection)

    @field("Replace the tags of a document and its chunks.", graphql_type=Document)
    def retag_document(self, info: Info, id: ID, tags: list[str], expected_revision: int | None = UNSET) -> Any:
        wanted = review.DocumentTags(**given(id=id, tags=tags, expected_revision=expected_revision))
        return review.retag_document(info.context.actor, wanted)

    @field("Give a document to a project or, with none, make it team-wide. For curators.", graphql_type=Document)
    def move_document(
        self, info: Info, id: ID, project: str | None = UNSET, expected_revision: int | None = UNSET
    ) -> Any:
        move = review.DocumentMove(**given(id=id, project=project, expected_revision=expected_revision))
        return review.move_document(info.context.actor, move)

    @field("Pin a curated document, or the section under a heading. For curators.", graphql_type=Document)
    def pin_document(
        self,
        info: Info,
        id: ID,
        section: list[str] | None = UNSET,
        pinned: bool = True,
        expected_revision: int | None = UNSET,
    ) -> Any:
        pinning = pins.DocumentPinning(
            **given(id=id, section=section, pinned=pinned, expected_revision=expected_revision)
        )
        return pins.pin_document(info.context.actor, pinning)

    @field("Erase a document for good. The count is of its chunks.")
    def delete_document(self, info: Info, id: ID) -> DeleteResult:
        return DeleteResult(deleted=erasing.delete_document(info.context.actor, DocumentReference(id=id)))
