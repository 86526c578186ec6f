"""Carrying out the steps of a revert. A step that meets an obstacle leaves its memory alone, and says why."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import pairwise
from uuid import UUID

from apps.core.actor import Actor
from apps.core.errors import Conflict, Forbidden, Invalid, NotFound
from apps.memories.history.planning import Remedy, Undo
from apps.memories.history.restoring import Restoration, restore_memory
from apps.memories.inputs import Rejection
from apps.memories.models import REVERTED, Memory, Status
from apps.memories.review.promoting import reject
from apps.memories.writing import hooks


def undo_all(actor: Actor, planned: Sequence[Undo]) -> list[Undo]:
    """Gives what became of each step, in the order of the plan."""
    outcomes: dict[UUID, Undo] = {}
    reverted: set[UUID] = set()
    for undo in _in_working_order(planned):
        outcome = _try_to_undo(actor, undo, reverted)
        outcomes[undo.memory.pk] = outcome
        if outcome.remedy != Remedy.LEAVE:
            reverted.add(undo.memory.pk)
    return [outcomes[undo.memory.pk] for undo in planned]


def _in_working_order(planned: Sequence[Undo]) -> list[Undo]:
    """Latest first, and superseded memories last, since each can return only once its successor is out of use."""
    latest_first = planned[::-1]
    return sorted(latest_first, key=lambda undo: undo.memory.status == Status.SUPERSEDED)


def _try_to_undo(actor: Actor, undo: Undo, reverted: Set[UUID]) -> Undo:
    try:
        if undo.to_revision:
            return replace(undo, memory=_restore(actor, undo.memory, undo.to_revision, reverted))
        if undo.remedy == Remedy.REJECT:
            return replace(undo, memory=_reject(actor, undo.memory))
    except (Conflict, Forbidden, Invalid, NotFound) as obstacle:
        return Undo(undo.memory, Remedy.LEAVE, reason=obstacle.message)
    return undo


def _reject(actor: Actor, memory: Memory) -> Memory:
    if not memory.document_id:
        return reject(actor, Rejection(id=memory.pk, expected_revision=memory.revision, reason=REVERTED))
    for reject_document in hooks.reject_document:
        reject_document(actor, memory.document_id, REVERTED)
    return Memory.objects.get(pk=memory.pk)


def _restore(actor: Actor, memory: Memory, revision: int, reverted: Set[UUID]) -> Memory:
    if _has_a_successor_in_use(memory, reverted):
        raise Conflict("The memory that superseded it is still in use.")
    return restore_memory(actor, Restoration(id=memory.pk, expected_revision=memory.revision, revision=revision))


def _has_a_successor_in_use(memory: Memory, reverted: Set[UUID]) -> bool:
    """Follow the chain of successors, up to the first one that this revert has taken back."""
    for older, newer in pairwise(_with_successors(memory)):
        if newer.pk in reverted:
            return False
        if newer.status == Status.ACTIVE and newer.supersedes_id == older.pk:
            return True
    return False


def _with_successors(first: Memory) -> Iterator[Memory]:
    memory: Memory | None = first
    seen = set()  # Restoring old revisions can make the chain a loop.
    while memory and memory.pk not in seen:
        yield memory
        seen.add(memory.pk)
        memory = Memory.objects.filter(pk=memory.successor_id).first() if memory.successor_id else None
