"""Taking back everything that one run, agent or token wrote in a stretch of time."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple, Self
from uuid import UUID

from django.db import models, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from pydantic import Field, model_validator

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Conflict, LimitExceeded, NotFound
from apps.core.inputs import Input, Moment, Name
from apps.core.peers import as_peers
from apps.memories.filters import reachable
from apps.memories.history.restoring import Restoration, restore_memory
from apps.memories.inputs import Rejection
from apps.memories.models import REVERTED, Memory, Revision, Status
from apps.memories.review.promoting import reject
from apps.memories.writing import followers
from apps.memories.writing.locking import check_seen, lock_memories


class Remedy(models.TextChoices):
    REJECT = "reject"
    RESTORE = "restore"
    LEAVE = "leave"


class Writes(Input):
    run_id: Name | None = None
    agent_id: Name | None = None
    token_id: Name | None = None
    since: Moment | None = None
    until: Moment = Field(default_factory=timezone.now)

    @model_validator(mode="after")
    def _of_one_writer(self) -> Self:
        if [self.run_id, self.agent_id, self.token_id].count(None) != 2:
            raise ValueError("Name exactly one of a run, an agent or a token.")
        return self


@dataclass(frozen=True)
class Undo:
    """What a revert does about one memory. For a document, `memory` is its first chunk."""

    memory: Memory
    remedy: Remedy
    to_revision: int | None = None
    #: Why the memory is left alone, where the remedy is LEAVE.
    reason: str = ""


class _Step(NamedTuple):
    """What a revert needs to know of one revision."""

    is_theirs: bool
    restores: int | None


@dataclass(frozen=True)
class Reversal:
    items: list[Undo]
    until: datetime


@atomic_write
def preview_revert(actor: Actor, writes: Writes) -> Reversal:
    """Each step that can meet an obstacle is tried and rolled back, so the preview says what the revert will do."""
    planned = _plan(actor, writes)
    tried = _carry_out_all(actor, [undo for undo in planned if not _is_certain(undo)])
    transaction.set_rollback(True)
    outcomes = {undo.memory.pk: undo for undo in tried}
    return Reversal([replace(outcomes.get(undo.memory.pk, undo), memory=undo.memory) for undo in planned], writes.until)


@atomic_write
def revert_writes(actor: Actor, writes: Writes, seen: str | None = None) -> Reversal:
    """Take the writes back. `seen` is the `seal_of` a preview's memories, and refuses a revert that differs."""
    planned = _plan(actor, writes)
    check_seen(seen, [undo.memory for undo in planned])
    outcomes = _carry_out_all(actor, planned)
    as_peers([undo.memory for undo in outcomes])
    return Reversal(outcomes, writes.until)


def _plan(actor: Actor, writes: Writes) -> list[Undo]:
    actor.require(Role.CURATOR, "revert writes")
    theirs = _revisions_of(actor, writes)
    ids = list(theirs.values_list("memory", flat=True).distinct()[: limits.REVERTED_MEMORIES + 1])
    if len(ids) > limits.REVERTED_MEMORIES:
        raise LimitExceeded(f"That is over {limits.REVERTED_MEMORIES:,} memories. Choose a shorter time.")
    lock_memories(Memory.objects.filter(pk__in=ids))
    histories: dict[UUID, dict[int, _Step]] = {pk: {} for pk in ids}
    steps = Revision.objects.filter(memory__in=ids).annotate(is_theirs=Exists(theirs.filter(pk=OuterRef("pk"))))
    for pk, number, is_theirs, restores in steps.values_list("memory", "number", "is_theirs", "restores"):
        histories[pk][number] = _Step(is_theirs, restores)

    # A document is reverted whole, so its first chunk stands for it.
    chosen: dict[UUID, Memory] = {}
    for memory in Memory.objects.filter(pk__in=ids).order_by("created_at", "pk"):
        chosen.setdefault(memory.document_id or memory.pk, memory)
    return [_undo_of(memory, histories[memory.pk]) for memory in as_peers(list(chosen.values()))]


def _revisions_of(actor: Actor, writes: Writes) -> QuerySet[Revision]:
    names = {"run_id": writes.run_id, "agent_id": writes.agent_id, "token": writes.token_id}
    theirs = Q(**{column: name for column, name in names.items() if name}, created_at__lte=writes.until)
    revisions = Revision.objects.filter(theirs, memory__in=reachable(actor))
    return revisions.filter(created_at__gte=writes.since) if writes.since else revisions


def _undo_of(memory: Memory, history: Mapping[int, _Step]) -> Undo:
    standing = _standing_revisions(memory.revision, history)
    is_theirs = [number in history and history[number].is_theirs for number in standing]
    if not any(is_theirs):
        return Undo(memory, Remedy.LEAVE, reason="These changes have been taken back already.")
    if not all(is_theirs[: sum(is_theirs)]):
        return Undo(memory, Remedy.LEAVE, reason="It has been changed or reviewed since.")
    if all(is_theirs):
        if memory.status != Status.ACTIVE:
            return Undo(memory, Remedy.LEAVE, reason="It is out of use already.")
        return Undo(memory, Remedy.REJECT)
    before = standing[sum(is_theirs)]
    if before not in history or not memory.sort.changes_alone:
        return Undo(memory, Remedy.LEAVE, reason="Its earlier state cannot be restored.")
    return Undo(memory, Remedy.RESTORE, before)


def _standing_revisions(number: int, history: Mapping[int, _Step]) -> list[int]:
    """The revisions that lead to a memory's present state, latest first, without those taken back already.

    Where old revisions were dropped, the list ends with the first number that is missing from `history`.
    """
    standing = []
    while number:
        step = history.get(number)
        if step and step.restores and not step.is_theirs:
            number = step.restores  # Whatever lies between was taken back.
        else:
            standing.append(number)
            number = number - 1 if step else 0
    return standing


def _is_certain(undo: Undo) -> bool:
    """Whether a preview need not try this step: nothing stops or depends on the rejection of a lone memory."""
    memory = undo.memory
    return undo.remedy == Remedy.REJECT and not (memory.document_id or memory.supersedes_id)


def _carry_out_all(actor: Actor, planned: Sequence[Undo]) -> list[Undo]:
    """Superseded memories go last, latest first, since each returns only once its successor is out of use."""
    outcomes: dict[UUID, Undo] = {}
    reverted: set[UUID] = set()
    latest_first = planned[::-1]
    for undo in sorted(latest_first, key=lambda undo: undo.memory.status == Status.SUPERSEDED):
        outcomes[undo.memory.pk] = outcome = _carry_out(actor, undo, reverted)
        if outcome.remedy != Remedy.LEAVE:
            reverted.add(undo.memory.pk)
    return [outcomes[undo.memory.pk] for undo in planned]


def _carry_out(actor: Actor, undo: Undo, reverted: Set[UUID]) -> Undo:
    memory = undo.memory
    seen = {"id": memory.pk, "expected_revision": memory.revision}
    try:
        if undo.to_revision:
            _refuse_if_succeeded(memory, reverted)
            memory = restore_memory(actor, Restoration(**seen, revision=undo.to_revision))
        elif undo.remedy == Remedy.REJECT and memory.document_id:
            for reject_document in followers.reject_document:
                reject_document(actor, memory.document_id, REVERTED)
            memory = Memory.objects.get(pk=memory.pk)
        elif undo.remedy == Remedy.REJECT:
            memory = reject(actor, Rejection(**seen, reason=REVERTED))
    except (Conflict, NotFound) as obstacle:
        return Undo(memory, Remedy.LEAVE, reason=obstacle.message)
    return replace(undo, memory=memory)


def _refuse_if_succeeded(memory: Memory, reverted: Set[UUID]) -> None:
    """Refuse to bring a memory back while its successor, or a later one in that chain, is still in use."""
    latest, passed = memory, {memory.pk}
    while latest.successor_id and (successor := Memory.objects.filter(pk=latest.successor_id).first()):
        if successor.pk in passed or successor.pk in reverted:
            return
        if successor.status == Status.ACTIVE and successor.supersedes_id == latest.pk:
            raise Conflict("The memory that superseded it is still in use.")
        latest = successor
        passed.add(successor.pk)
