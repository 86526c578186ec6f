"""Giving the team a copy of what was learned from one end user."""

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Invalid
from apps.core.inputs import Text
from apps.memories.inputs import NewMemory, SeenMemory
from apps.memories.memory_types import MemoryTypes
from apps.memories.writing.locking import lock_memory
from apps.memories.writing.storing import Stored, store_memory


class Copy(SeenMemory):
    #: The curator's wording, which can leave out what is personal.
    content: Text


@atomic_write
def share_with_team(actor: Actor, copy: Copy) -> Stored:
    """Propose a copy to the team. It keeps the kind and the tags, and nothing that could lead to the end user."""
    actor.require(Role.CURATOR, "share an end user's memory")
    memory = lock_memory(actor, copy)
    if not memory.end_user:
        raise Invalid("This memory is the team's already.")
    kind = {"kind": memory.kind} if memory.type == MemoryTypes.NOTE else {}
    return store_memory(actor, NewMemory(content=copy.content, tags=actor.tags_of(memory), **kind))
