"""A reviewer's decision on a proposal as one step, which can be taken back."""

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Invalid
from apps.core.inputs import Note, Text
from apps.memories.filters import visible
from apps.memories.history.restoring import Restoration
from apps.memories.inputs import CuratedTier, MemoryEdit, Promotion, Rejection, SeenMemory
from apps.memories.models import Action, Memory, Status
from apps.memories.review.promoting import promote, reject
from apps.memories.writing.changes import revise, supersede
from apps.memories.writing.editing import edit_memory
from apps.memories.writing.locking import lock_memory


class Decision(SeenMemory):
    #: None rejects it.
    tier: CuratedTier | None
    reason: Note = ""
    #: The reviewer's wording, in place of the writer's.
    content: Text | None = None
    #: An older memory that ends as this one is promoted.
    replaces: SeenMemory | None = None


@atomic_write
def decide(actor: Actor, decision: Decision) -> list[Restoration]:
    """Gives the steps that undo it."""
    actor.require(Role.CURATOR, "review memories")
    memory = lock_memory(actor, decision)
    older = lock_memory(actor, decision.replaces, field="replaces") if decision.replaces else None
    if older == memory:
        raise Invalid("A memory cannot replace itself.", field="replaces")
    touched = visible(actor).filter(pk__in=filter(None, [memory.pk, memory.supersedes_id, older.pk if older else None]))
    before = dict(touched.select_for_update().values_list("pk", "revision"))

    if decision.tier is None:
        reject(actor, Rejection(id=memory.pk, reason=decision.reason))
    else:
        if older:  # First, so that the new wording may be the same as the older one's.
            _replace(actor, older, memory)
        edit_memory(actor, MemoryEdit(id=memory.pk, content=decision.content))
        promote(actor, Promotion(id=memory.pk, tier=decision.tier))

    after = sorted(touched.values_list("pk", "revision"), key=lambda row: row[0] != memory.pk)
    return [
        Restoration(id=pk, revision=before[pk], expected_revision=revision)
        for pk, revision in after
        if revision != before[pk]
    ]


def _replace(actor: Actor, older: Memory, memory: Memory) -> None:
    """A link to a memory that is still in use stays, since the promotion will end that one too."""
    supersede(actor, older, memory)
    if memory.supersedes is None or memory.supersedes.status != Status.ACTIVE:
        revise(actor, memory, Action.EDITED, supersedes_id=older.pk)
