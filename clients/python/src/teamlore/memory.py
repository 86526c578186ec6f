"""Per-agent conversations and memories, in the calls that Tessera's memory system has."""

import functools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from teamlore.client import Teamlore
from teamlore.errors import Invalid
from teamlore.results import Memory, Page

_PAGE_SIZE = 500
_EMBEDDING_SECONDS = 30


@dataclass(frozen=True)
class ConversationEntry:
    id: str
    agent_name: str | None
    role: str | None
    content: str
    task_id: str | None
    metadata: dict[str, Any]
    timestamp: datetime


@dataclass(frozen=True)
class AgentMemory:
    id: str
    agent_name: str | None
    memory_type: str
    content: str
    confidence: float
    metadata: dict[str, Any]
    access_count: int
    created_at: datetime
    accessed_at: datetime | None


class MemoryStore:
    def __init__(self, teamlore: Teamlore | None = None) -> None:
        self.teamlore = teamlore or Teamlore()

    def add_conversation(
        self,
        agent_name: str,
        role: str,
        content: str,
        task_id: str | None = None,
        metadata: dict[str, Any] | None = None,
    ) -> str:
        return self.teamlore.add_message(content, role, agent_id=agent_name, task_id=task_id, metadata=metadata).id

    def add_memory(
        self,
        agent_name: str,
        memory_type: str,
        content: str,
        confidence: float = 1.0,
        metadata: dict[str, Any] | None = None,
    ) -> str:
        return self.teamlore.add(
            content, agent_id=agent_name, kind=memory_type, confidence=confidence, metadata=metadata
        ).id

    def get_conversation_history(
        self, agent_name: str | None = None, task_id: str | None = None, limit: int = 100
    ) -> list[ConversationEntry]:
        """The last `limit` messages, in the order that they were said."""
        latest = _first(limit, self.teamlore.conversation, agent_id=agent_name, task_id=task_id, latest_first=True)
        return [
            ConversationEntry(
                each.id, each.agent_id, each.role, each.content, each.thread, each.metadata, each.occurred_at
            )
            for each in reversed(latest)
        ]

    def get_memories(
        self, agent_name: str, memory_type: str | None = None, min_confidence: float = 0, limit: int = 100
    ) -> list[AgentMemory]:
        return self._of_agent(agent_name, limit, kinds=memory_type and [memory_type], min_confidence=min_confidence)

    def search_memories(self, agent_name: str, search_term: str, limit: int = 100) -> list[AgentMemory]:
        """Those that hold the term, in any case."""
        return self._of_agent(agent_name, limit, contains=search_term)

    def clear_agent_memory(self, agent_name: str) -> int:
        return self.teamlore.clear_agent(agent_name)

    def _of_agent(self, agent_name: str, limit: int, **filter: Any) -> list[AgentMemory]:
        return [
            AgentMemory(
                each.id,
                each.agent_id,
                each.kind,
                each.content,
                each.confidence,
                each.metadata,
                each.access_count,
                each.created_at,
                each.last_accessed_at,
            )
            for each in _first(limit, self.teamlore.memories, agent_id=agent_name, without_kinds=["message"], **filter)
        ]


class VectorMemoryStore:
    def __init__(self, teamlore: Teamlore | None = None) -> None:
        self.teamlore = teamlore or get_memory_store().teamlore

    def store(
        self,
        agent_name: str,
        content: str,
        embedding: Sequence[float] | None = None,
        memory_type: str | None = None,
        metadata: dict[str, Any] | None = None,
    ) -> str:
        """The server embeds the text itself, and this waits a while for that. `embedding` is only checked for size."""
        if embedding is not None and len(embedding) != (size := len(self.teamlore.embed(content))):
            raise Invalid(f"The embedding has {len(embedding)} dimensions, but the server's model has {size}.")
        memory = self.teamlore.add(content, agent_id=agent_name, kind=memory_type, metadata=metadata)
        deadline = time.monotonic() + _EMBEDDING_SECONDS
        while time.monotonic() < deadline:
            latest = self.teamlore.get(memory.id)
            if latest is None or latest.index_state != "pending":
                break
            time.sleep(0.05)
        return memory.id

    def search(
        self, agent_name: str, query_embedding: Sequence[float], top_k: int = 5, memory_type: str | None = None
    ) -> list[dict[str, Any]]:
        wanted = {"agent_id": agent_name, "kinds": memory_type and [memory_type], "without_kinds": ["message"]}
        return [
            {
                "id": hit.memory.id,
                "content": hit.memory.content,
                "similarity": hit.similarity,
                "memory_type": hit.memory.kind,
                "metadata": hit.memory.metadata,
            }
            for hit in self.teamlore.search_by_vector(query_embedding, limit=top_k, **wanted)
        ]


@functools.cache
def get_memory_store() -> MemoryStore:
    return MemoryStore()


def embed_text(text: str) -> list[float]:
    return get_memory_store().teamlore.embed(text)


def _first(limit: int, read: Callable[..., Page[Memory]], **arguments: Any) -> list[Memory]:
    page = read(first=min(limit, _PAGE_SIZE), **arguments)
    items = page.items
    while page.next_cursor and len(items) < limit:
        page = read(first=min(limit - len(items), _PAGE_SIZE), after=page.next_cursor, **arguments)
        items += page.items
    return items
