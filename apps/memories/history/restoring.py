"""Putting a memory back as an earlier revision left it."""

from typing import Annotated

from pydantic import Field, PositiveInt

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import NotFound
from apps.core.inputs import Input
from apps.memories import trust
from apps.memories.inputs import SeenMemory
from apps.memories.models import VERSIONED, Action, Memory
from apps.memories.reading import visible_revisions
from apps.memories.writing.changes import revise
from apps.memories.writing.locking import lock_memory


class Restoration(SeenMemory):
    revision: PositiveInt


class Restorations(Input):
    steps: Annotated[list[Restoration], Field(max_length=limits.BATCH)]


@atomic_write
def restore_memory(actor: Actor, restoration: Restoration) -> Memory:
    """It is a new revision, so it can be undone in turn."""
    actor.require(Role.CURATOR, "restore a revision")
    memory = lock_memory(actor, restoration)
    trust.refuse_chunk(memory)
    earlier = visible_revisions(actor).filter(memory=memory, number=restoration.revision).first()
    if earlier is None:
        raise NotFound("The memory has no such revision, or no longer keeps it.", field="revision")
    fields = {name: getattr(earlier, name) for name in VERSIONED}
    fields["tags"] = actor.scope.tags_to_write(actor.scope.visible_tags(earlier.tags), current=memory.tags)
    if earlier.supersedes_id and not Memory.objects.filter(pk=earlier.supersedes_id).exists():
        fields["supersedes_id"] = None
    revise(actor, memory, Action.RESTORED, restores=earlier.number, **fields)
    return memory


@atomic_write
def restore_all(actor: Actor, restorations: Restorations) -> None:
    """All or nothing: it is a conflict if any of the memories has changed since."""
    for step in restorations.steps:
        restore_memory(actor, step)
