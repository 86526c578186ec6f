"""Putting a memory back as an earlier revision left it."""

from copy import copy
from typing import Annotated, Any

from pydantic import Field, PositiveInt

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import NotFound
from apps.core.inputs import Input
from apps.memories import trust
from apps.memories.filters import id_meant
from apps.memories.inputs import SeenMemory
from apps.memories.models import VERSIONED, Action, Memory, Revision, Status
from apps.memories.reading import visible_revisions
from apps.memories.writing import repeats
from apps.memories.writing.changes import revise, supersede
from apps.memories.writing.locking import lock_memory, lock_named


class Restoration(SeenMemory):
    revision: PositiveInt
    #: Restore only the content and the value, and leave the tier, the tags and the rest as they are.
    wording_only: bool = False


class Restorations(Input):
    steps: Annotated[list[Restoration], Field(max_length=limits.REVERTED_MEMORIES)]


@atomic_write
def restore_memory(actor: Actor, restoration: Restoration) -> Memory:
    """Put a memory back as a revision left it. That makes a new revision, so it can be undone in turn."""
    actor.require(Role.CURATOR, "restore a revision")
    memory = lock_memory(actor, restoration)
    # A single chunk can be superseded or kept, so those two actions can be taken back without its document.
    since = memory.revisions.filter(number__gt=restoration.revision).exclude(action=Action.FLAGGED)
    if list(since.values_list("action", flat=True)) not in ([Action.SUPERSEDED], [Action.KEPT]):
        trust.refuse_chunk(memory)
    earlier = revision_to_restore(actor, restoration)
    if restoration.wording_only:
        revise(actor, memory, Action.RESTORED, content=earlier.content, value=earlier.value)
        return memory
    fields = {name: getattr(earlier, name) for name in VERSIONED}
    fields["tags"] = actor.scope.tags_to_write(actor.scope.visible_tags(earlier.tags), current=memory.tags)
    if earlier.supersedes_id and not Memory.objects.filter(pk=earlier.supersedes_id).exists():
        fields["supersedes_id"] = None
    _fold_repeat(actor, memory, fields)
    revise(actor, memory, Action.RESTORED, restores=earlier.number, **fields)
    return memory


def _fold_repeat(actor: Actor, memory: Memory, fields: dict[str, Any]) -> None:
    """While a memory was out of use, someone may have proposed its text again. That proposal is now folded into it."""
    restored = copy(memory)
    vars(restored).update(fields)
    if restored.current_status != Status.ACTIVE or not (repeat := repeats.duplicate_of(restored)):
        return
    if repeat != memory and repeat.status == Status.ACTIVE and not repeat.is_curated:
        supersede(actor, lock_memory(actor, SeenMemory(id=repeat.pk)), memory)


def revision_to_restore(actor: Actor, restoration: Restoration) -> Revision:
    revisions = visible_revisions(actor).filter(memory=id_meant(actor, restoration.id))
    if earlier := revisions.filter(number=restoration.revision).first():
        return earlier
    raise NotFound("The memory has no such revision, or no longer keeps it.", field="revision")


@atomic_write
def restore_all(actor: Actor, restorations: Restorations) -> list[Memory]:
    """Restore every memory or none. It is a conflict if any of them has changed since its expected revision."""
    lock_named(actor, [step.id for step in restorations.steps])
    return [restore_memory(actor, step) for step in restorations.steps]
