from datetime import datetime
from typing import Any
from uuid import UUID

from ninja import Field, File, Form, Router, Schema, Status, UploadedFile

from apps.documents import erasing, reading, syncing, uploading
from apps.documents.models import DocumentState
from apps.documents.reading import DocumentReference
from apps.memories.models import Tier
from apps.rest_api.support import (
    Data,
    DataPage,
    Deleted,
    Request,
    Tagged,
    as_page,
    found,
    given,
    paging,
    refuse_unknown,
    replies,
)

router = Router(tags=["documents"])


class Document(Tagged):
    id: UUID
    name: str
    source: str
    tier: Tier
    status: str
    proposed_by: str
    state: DocumentState
    progress: float
    error: str | None
    warnings: list[str]
    chunk_count: int
    revision: int
    created_at: datetime
    project: str | None
    pinned_sections: list[list[str]]

    @staticmethod
    def resolve_project(document: Any) -> str | None:
        return document.project or None

    @staticmethod
    def resolve_error(document: Any) -> str | None:
        return document.error or None


class UploadSettings(Schema):
    name: str | None = None
    tags: list[str] = []
    password: str | None = None
    source: str | None = None
    tier: str | None = None
    chunk_size: int | None = None
    run_id: str | None = None
    occurred_at: str | None = None
    synced_origin: str | None = None
    synced_folder: str | None = None


class SyncStep(Schema):
    name: str
    change: syncing.Change
    former_name: str
    needs_upload: bool
    tags: list[str]
    tier: Tier | None
    refusal: str
    state: DocumentState | None = Field(None, validation_alias="document.state")
    error: str = Field("", validation_alias="document.error")
    warnings: list[str] = Field([], validation_alias="document.warnings")


class SyncPlan(Schema):
    steps: list[SyncStep]
    needs_confirmation: bool


@router.post("", response=replies({201: Data[Document]}))
def upload_document(request: Request, file: File[UploadedFile], settings: Form[UploadSettings]) -> Any:
    """Store a PDF, Office, HTML, mail, Markdown, text or CSV file. Read it until its state is `ready` or `failed`."""
    refuse_unknown(request.POST, *UploadSettings.model_fields)
    fields = given(**settings.model_dump()) | {"name": settings.name or file.name}
    uploading.require_size(file.size or 0)
    return Status(201, {"data": uploading.upload_file(request.auth, uploading.NewFile(**fields, data=file.read()))})


@router.post("/sync", response=replies({200: Data[SyncPlan]}))
def sync_documents(request: Request, body: syncing.Sync) -> Any:
    """Rename and remove a folder's documents to match a list of its files, and say which files must be uploaded."""
    return {"data": syncing.sync_documents(request.auth, body)}


@router.get("", response=replies({200: DataPage[Document]}))
def list_documents(request: Request, limit: int = 20, cursor: str | None = None) -> Any:
    """Newest first."""
    refuse_unknown(request.GET, "limit", "cursor")
    return as_page(reading.list_documents(request.auth, reading.DocumentFilter(), paging(limit, cursor)))


@router.get("/{id}", response=replies({200: Data[Document]}))
def get_document(request: Request, id: str) -> Any:
    return found(reading.find_document(request.auth, DocumentReference(id=id)), "document")


@router.post("/{id}/retry", response=replies({200: Data[Document]}))
def retry_document(request: Request, id: str) -> Any:
    """Try a failed upload again."""
    return {"data": uploading.retry_document(request.auth, DocumentReference(id=id))}


@router.delete("/{id}", response=replies({200: Data[Deleted]}))
def delete_document(request: Request, id: str) -> Any:
    """Erase a document for good. The count is of its chunks."""
    return {"data": {"deleted": erasing.delete_document(request.auth, DocumentReference(id=id))}}
