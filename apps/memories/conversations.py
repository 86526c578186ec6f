"""Conversations: messages in order, with their task as the thread."""

from typing import Annotated

from pydantic import Field

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.inputs import Input, JsonObject, Name, OptionalName, Tags
from apps.core.paging import Page, Paging, paginate
from apps.core.projects import TEAM_WIDE
from apps.memories.filters import active_matching, prefer_end_users_own
from apps.memories.inputs import MemoryFilter, NewMemory
from apps.memories.memory_types import MESSAGE
from apps.memories.models import Memory
from apps.memories.transcripts import Turn
from apps.memories.writing.changes import create
from apps.memories.writing.erasing import delete_memories
from apps.memories.writing.storing import draft_memory
from apps.teams.agents import AgentReference, writing_as
from apps.teams.idempotency import Retriable, is_retry


class NewMessage(Turn):
    agent_id: Name | None = None
    task_id: OptionalName = ""
    metadata: JsonObject = {}
    tags: Tags | None = None
    run_id: OptionalName = ""


class NewMessages(Retriable):
    messages: Annotated[list[NewMessage], Field(max_length=limits.BATCH)]


class History(Input):
    agent_id: Name | None = None
    task_id: Name | None = None
    latest_first: bool = False


@atomic_write
def add_message(actor: Actor, message: NewMessage) -> Memory:
    [memory] = create(actor, [_draft(writing_as(actor, message.agent_id), message)])
    return memory


@atomic_write
def add_messages(actor: Actor, batch: NewMessages) -> int:
    """All or none, in the order given. Messages with no text are passed over, and not counted."""
    actor.require(Role.AGENT, "write memories")
    messages = [message for message in batch.messages if message.has_text]
    if not is_retry(actor, batch):
        writers = {name: writing_as(actor, name) for name in {message.agent_id for message in messages}}
        create(actor, [_draft(writers[message.agent_id], message) for message in messages])
    return len(messages)


def _draft(writer: Actor, message: NewMessage) -> Memory:
    new = NewMemory(**message.model_dump(exclude={"role", "task_id"}), kind=MESSAGE, thread=message.task_id)
    return draft_memory(writer, new, role=message.role)


def read_history(actor: Actor, history: History, paging: Paging) -> Page[Memory]:
    wanted = MemoryFilter(kinds=[MESSAGE], agent_id=history.agent_id, thread=history.task_id)
    order = "-occurred_at" if history.latest_first else "occurred_at"
    messages = Memory.objects.filter(active_matching(actor, wanted))
    return paginate(prefer_end_users_own(actor, messages) if history.task_id else messages, paging, order)


def clear_agent(actor: Actor, agent: AgentReference) -> int:
    """Delete those of an agent's memories and messages that the actor may change. A curator reaches every end user."""
    theirs = MemoryFilter(agent_id=agent.agent_id, every_end_user=actor.has(Role.CURATOR))
    return delete_memories(actor.working_in(TEAM_WIDE), theirs)
