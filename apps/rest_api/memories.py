from datetime import datetime
from typing import Any
from uuid import UUID

from ninja import Field, Query, Router, Schema, Status
from pydantic import Json, field_validator

from apps.memories import reading
from apps.memories.inputs import MemoryFilter, MemoryReference, NewMemory
from apps.memories.models import IndexState, Tier
from apps.memories.stats.figures import Stats
from apps.memories.writing import erasing, storing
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
from apps.search.inputs import Search
from apps.search.searching import search_memories

router = Router(tags=["memory"])


class Memory(Tagged):
    id: UUID
    content: str
    kind: str
    tier: Tier
    status: str = Field(validation_alias="current_status")
    metadata: dict[str, Any]
    confidence: float
    agent_id: str | None
    end_user_id: str | None = Field(validation_alias="end_user")
    source: str | None
    author: str | None
    thread: str | None
    key: str | None
    value: Any
    document_id: UUID | None
    proposed_by: str
    revision: int
    access_count: int
    index_state: IndexState
    occurred_at: datetime
    created_at: datetime
    expires_at: datetime | None

    @field_validator("agent_id", "end_user_id", "source", "author", "thread", "key")
    @classmethod
    def _null_for_blank(cls, value: str | None) -> str | None:
        return value or None


class Hit(Schema):
    memory: Memory
    score: float
    relevance: float
    boost: float
    similarity: float | None
    mode: str


class MemoryStats(Schema):
    total: int
    pending: int
    failed: int
    embedding_coverage: float
    storage_bytes: int
    by_tier: dict[str, int]
    by_kind: dict[str, int]


class ListFilter(Schema):
    tags: list[str] | None = None
    all_tags: list[str] | None = None
    metadata: Json[Any] | None = Field(None, description="A JSON object that the memory's metadata contains.")
    end_user_id: str | None = None
    every_end_user: bool | None = None
    tiers: list[str] | None = None
    kinds: list[str] | None = None
    agent_id: str | None = None
    source: str | None = None
    document_id: str | None = None


@router.get("", response=replies({200: DataPage[Memory]}))
def list_memories(request: Request, wanted: Query[ListFilter], limit: int = 20, cursor: str | None = None) -> Any:
    """Active memories, latest first."""
    refuse_unknown(request.GET, *ListFilter.model_fields, "limit", "cursor")
    return as_page(
        reading.list_memories(request.auth, MemoryFilter(**given(**wanted.model_dump())), paging(limit, cursor))
    )


@router.post("", response=replies({201: Data[Memory], 200: Data[Memory]}))
def create_memory(request: Request, body: NewMemory) -> Any:
    """Store a memory. A repeat of an existing one answers 200 with that memory."""
    stored = storing.store_memory(request.auth, body)
    return Status(201 if stored.created else 200, {"data": stored.memory})


@router.post("/search", response=replies({200: Data[list[Hit]]}))
def search(request: Request, body: Search) -> Any:
    """The active memories most relevant to a query."""
    return {"data": search_memories(request.auth, body).hits}


@router.get("/stats", response=replies({200: Data[MemoryStats]}))
def stats(request: Request) -> Any:
    """Counts, size and embedding coverage."""
    return {"data": Stats(request.auth)}


@router.get("/{id}", response=replies({200: Data[Memory]}))
def get_memory(request: Request, id: str) -> Any:
    return found(reading.find_memory(request.auth, MemoryReference(id=id)), "memory")


@router.delete("/{id}", response=replies({200: Data[Deleted]}))
def delete_memory(request: Request, id: str) -> Any:
    """Erase a memory and its history, for good."""
    return {"data": {"deleted": erasing.delete_memory(request.auth, MemoryReference(id=id))}}
