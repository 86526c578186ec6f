"""A reviewer's decision on a proposal as one step, which can be taken back."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Conflict, Invalid
from apps.core.inputs import Note, Text
from apps.memories.filters import reachable
from apps.memories.history.restoring import Restoration
from apps.memories.inputs import CuratedTier, MemoryEdit, Promotion, Rejection, SeenMemory
from apps.memories.models import Action, Memory, Revision, Status
from apps.memories.reading import visible_revisions
from apps.memories.review.endings import endings_of
from apps.memories.review.promoting import keep, promote, reject
from apps.memories.writing.changes import revise, supersede
from apps.memories.writing.editing import edit_memory
from apps.memories.writing.locking import check_seen, lock_memory, lock_named

_VERDICTS = (Action.PROMOTED, Action.REJECTED, Action.SUPERSEDED)


class Decision(SeenMemory):
    #: The tier to promote the memory to. None rejects the memory, unless `keeps` is set.
    tier: CuratedTier | None
    #: Leaves a flagged memory in its tier.
    keeps: bool = False
    #: Proposals that say the same as this memory, and end when it is promoted.
    twins: Annotated[list[SeenMemory], Field(max_length=limits.BATCH)] = []
    #: Reject the twins, so that they stay out when written again. Otherwise this memory supersedes them.
    rejects_twins: bool = False
    reason: Note = ""
    #: The reviewer's wording, in place of the writer's.
    content: Text | None = None
    #: An older memory that ends as this one is promoted.
    replaces: SeenMemory | None = None
    #: The `seal_of` the memories that the reviewer was told this promotion would end.
    endings_seen: str | None = None


@dataclass(frozen=True)
class Outcome:
    memory: Memory
    ended: list[Memory]
    undo: list[Restoration]


@atomic_write
def decide(actor: Actor, decision: Decision) -> Outcome:
    actor.require(Role.CURATOR, "review memories")
    lock_named(actor, [each.id for each in (decision, decision.replaces, *decision.twins) if each])
    memory = lock_memory(actor, decision)
    older = lock_memory(actor, decision.replaces, field="replaces") if decision.replaces else None
    if older == memory:
        raise Invalid("A memory cannot replace itself.", field="replaces")
    twins = [twin for seen in decision.twins if (twin := lock_memory(actor, seen, field="twins")) != memory]
    others = [memory.supersedes_id, older.pk if older else None, *(twin.pk for twin in twins)]
    touched = reachable(actor).filter(pk__in=filter(None, [memory.pk, *others]))
    before = dict(touched.values_list("pk", "revision"))

    if memory.seen_revision:
        raise Conflict("It has been flagged since it was shown. Read it again.", field="expected_revision")

    ended: list[Memory] = []
    if decision.keeps:
        if decision.content:
            edit_memory(actor, MemoryEdit(id=memory.pk, content=decision.content))
        memory = keep(actor, SeenMemory(id=memory.pk))
    elif decision.tier is None:
        memory = reject(actor, Rejection(id=memory.pk, reason=decision.reason))
    else:
        ended = endings_of(actor, memory)
        check_seen(decision.endings_seen, ended)
        if older:  # First, so that the new wording may be the same as the older one's.
            _replace(actor, older, memory)
            ended = list(dict.fromkeys([older, *ended]))
        for twin in twins:
            _end_twin(actor, twin, memory, decision)
        ended += twins
        edit_memory(actor, MemoryEdit(id=memory.pk, content=decision.content))
        memory = promote(actor, Promotion(id=memory.pk, tier=decision.tier))

    after = sorted(touched.values_list("pk", "revision"), key=lambda row: row[0] != memory.pk)
    undo = [
        Restoration(id=pk, revision=before[pk], expected_revision=revision)
        for pk, revision in after
        if revision != before[pk]
    ]
    return Outcome(memory, ended, undo)


def last_verdict(actor: Actor, memory: Memory) -> Revision | None:
    """The revision that last gave the memory its present tier and status."""
    alike = visible_revisions(actor).filter(memory=memory, tier=memory.tier, status=memory.status)
    return alike.filter(action__in=[*_VERDICTS, Action.CREATED]).order_by("number").last()


def _end_twin(actor: Actor, twin: Memory, kept: Memory, decision: Decision) -> None:
    if twin.is_curated:
        raise Invalid("Only proposals are settled as a group.", field="twins")
    if decision.rejects_twins:
        reject(actor, Rejection(id=twin.pk, reason=decision.reason or "Another memory says the same."))
    else:
        supersede(actor, twin, kept)


def _replace(actor: Actor, older: Memory, memory: Memory) -> None:
    """Supersede `older` now. An existing link to a memory in use stays, so the promotion ends that one too."""
    supersede(actor, older, memory)
    if memory.supersedes is None or memory.supersedes.status != Status.ACTIVE:
        revise(actor, memory, Action.EDITED, supersedes_id=older.pk)
