"""Putting a memory back as an earlier revision left it."""

from pydantic import PositiveInt

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import NotFound
from apps.memories import trust
from apps.memories.inputs import SeenMemory
from apps.memories.models import Action, Memory, Versioned
from apps.memories.reading import visible_revisions
from apps.memories.writing.editing import save_changes
from apps.memories.writing.revisions import lock_memory


class Restoration(SeenMemory):
    revision: PositiveInt


@atomic_write
def restore_memory(actor: Actor, restoration: Restoration) -> Memory:
    """It is a new revision, so it can be undone in turn."""
    actor.require(Role.CURATOR, "restore a revision")
    memory = lock_memory(actor, restoration)
    trust.refuse_chunk(memory)
    earlier = visible_revisions(actor).filter(memory=memory, number=restoration.revision).first()
    if earlier is None:
        raise NotFound("The memory has no such revision, or no longer keeps it.", field="revision")
    changes = {field.name: getattr(earlier, field.name) for field in Versioned._meta.fields}
    changes["tags"] = actor.scope.tags_to_write(actor.scope.visible_tags(earlier.tags), current=memory.tags)
    save_changes(actor, memory, changes, Action.RESTORED)
    return memory
