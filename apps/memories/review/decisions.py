"""A reviewer's decision on a proposal as one step, which can be taken back."""

from typing import Annotated

from pydantic import Field

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Invalid
from apps.core.inputs import Input, Note, Text
from apps.memories.filters import visible
from apps.memories.history.restoring import Restoration, restore_memory
from apps.memories.inputs import CuratedTier, MemoryEdit, Promotion, Rejection, SeenMemory
from apps.memories.models import Memory
from apps.memories.review.promoting import end_superseded, promote, reject
from apps.memories.writing.editing import edit_memory
from apps.memories.writing.revisions import lock_memory


class Decision(SeenMemory):
    #: None rejects it.
    tier: CuratedTier | None
    reason: Note = ""
    #: The reviewer's wording, in place of the writer's.
    content: Text | None = None
    #: An older memory that ends as this one is promoted.
    replaces: SeenMemory | None = None


class WayBack(Restoration):
    #: The decision made it supersede another.
    unlinks: bool = False


class WaysBack(Input):
    steps: Annotated[list[WayBack], Field(max_length=limits.BATCH)]


@atomic_write
def decide(actor: Actor, decision: Decision) -> list[WayBack]:
    actor.require(Role.CURATOR, "review memories")
    memory = lock_memory(actor, decision)
    older = decision.replaces and lock_memory(actor, decision.replaces, field="replaces")
    if older == memory:
        raise Invalid("A memory cannot replace itself.", field="replaces")
    touched = visible(actor).filter(pk__in=[memory.pk, memory.supersedes_id, older and older.pk])
    before = dict(touched.select_for_update().values_list("pk", "revision"))

    links = False
    if decision.tier is None:
        reject(actor, Rejection(id=memory.pk, reason=decision.reason))
    else:
        if older:  # First, so that the new wording may be the same as the older one's.
            end_superseded(actor, older)
            links = bool(Memory.objects.filter(pk=memory.pk, supersedes=None).update(supersedes=older))
        edit_memory(actor, MemoryEdit(id=memory.pk, content=decision.content))
        promote(actor, Promotion(id=memory.pk, tier=decision.tier))

    after = sorted(touched.values_list("pk", "revision"), key=lambda row: row[0] != memory.pk)
    return [
        WayBack(id=pk, revision=before[pk], expected_revision=revision, unlinks=links and pk == memory.pk)
        for pk, revision in after
        if revision != before[pk]
    ]


@atomic_write
def take_back(actor: Actor, ways: WaysBack) -> None:
    """All or nothing: it is a conflict if any of the memories has changed since."""
    for step in ways.steps:
        restore_memory(actor, step)
        if step.unlinks:
            Memory.objects.filter(pk=step.id).update(supersedes=None)
