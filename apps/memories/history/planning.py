"""Working out what a revert must do about each memory, from its history."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple
from uuid import UUID

from django.db import models
from django.db.models import Case, Exists, OuterRef, QuerySet, When
from more_itertools import unique_everseen

from apps.core import limits
from apps.core.actor import Actor
from apps.core.errors import LimitExceeded
from apps.core.prefetching import prefetch_together
from apps.memories.filters import reachable
from apps.memories.history.revisions import SERIES
from apps.memories.history.writes import Writes
from apps.memories.models import FLAGGED, Action, Flag, Memory, Revision, Status
from apps.memories.writing.locking import lock_memories

_TAKEN_BACK = "These changes have been taken back already."


class Remedy(models.TextChoices):
    REJECT = "reject"
    RESTORE = "restore"
    LEAVE = "leave"


@dataclass(frozen=True)
class Undo:
    """What a revert does about one memory. For a document, `memory` is its first chunk."""

    memory: Memory
    remedy: Remedy
    to_revision: int | None = None
    #: Why the memory is left alone, where the remedy is LEAVE.
    reason: str = ""

    @property
    def was_done_before(self) -> bool:
        return self.reason == _TAKEN_BACK


class _Step(NamedTuple):
    """What a revert needs to know of one revision."""

    is_theirs: bool
    restores: int | None
    #: Where its writer's unbroken series of changes began.
    series_start: int | None
    is_flag: bool = False


_History = Mapping[int, _Step]
_UNKNOWN_STEP = _Step(is_theirs=False, restores=None, series_start=None)


def plan_revert(actor: Actor, writes: Writes) -> list[Undo]:
    """The memories stay locked, so the plan holds until the transaction ends."""
    touched = _touched_by(actor, writes)
    before_locking = list(_one_for_each_document(touched))
    lock_memories(touched | Memory.objects.filter(pk__in=flags_raised_by(actor, writes).values("memory")))
    locked = touched.in_bulk([memory.pk for memory in before_locking])
    histories = _histories_of(list(locked), writes)
    memories = prefetch_together([locked.get(memory.pk, memory) for memory in before_locking])
    return [
        _undo_of(memory, _with_creation(memory, histories[memory.pk], writes))
        if memory.pk in locked
        else Undo(memory, Remedy.LEAVE, reason="It has been replaced or deleted since.")
        for memory in memories
    ]


def flags_raised_by(actor: Actor, writes: Writes) -> QuerySet[Flag]:
    """Those that are still open. Agents are told of a flag, so it is as much a write as any other."""
    raising = Revision.objects.filter(writes.revisions, memory=OuterRef("memory"), action=Action.FLAGGED)
    is_theirs = Exists(raising.filter(number=OuterRef("raised_at_revision")))
    open_flags = Flag.objects.filter(memory__in=reachable(actor).filter(FLAGGED), settled_at_revision=None)
    return open_flags.filter(is_theirs | writes.end_users_flags, writes.whose() | writes.whose("memory__"))


def _touched_by(actor: Actor, writes: Writes) -> QuerySet[Memory]:
    within_reach = reachable(actor).filter(writes.whose())
    theirs = Revision.objects.filter(writes.revisions, memory__in=within_reach).exclude(action=Action.FLAGGED)
    ids = list(theirs.values_list("memory", flat=True).distinct()[: limits.REVERTED_MEMORIES + 1])
    if len(ids) > limits.REVERTED_MEMORIES:
        raise LimitExceeded(f"That is over {limits.REVERTED_MEMORIES:,} memories. Choose a shorter time.")
    return Memory.objects.filter(pk__in=ids)


def _one_for_each_document(memories: QuerySet[Memory]) -> Iterator[Memory]:
    """A document is reverted whole, so its first chunk stands for it."""
    return unique_everseen(memories.order_by("created_at", "pk"), key=lambda memory: memory.document_id or memory.pk)


def _histories_of(ids: list[UUID], writes: Writes) -> dict[UUID, dict[int, _Step]]:
    is_theirs = Case(When(writes.revisions, then=True), default=False)
    series_start = SERIES[writes.writer_column]
    rows = Revision.objects.filter(memory__in=ids).values_list(
        "memory", "number", is_theirs, "restores", series_start, "action"
    )
    histories: dict[UUID, dict[int, _Step]] = {pk: {} for pk in ids}
    for pk, number, theirs, restores, start, action in rows:
        histories[pk][number] = _Step(theirs, restores, start, is_flag=action == Action.FLAGGED)
    return histories


def _with_creation(memory: Memory, history: _History, writes: Writes) -> _History:
    """Add a first revision that was pruned, if the writer made it. The memory's own `created_at` says when that was."""
    is_in_time = writes.since is None or memory.created_at >= writes.since
    starts_a_series = any(step.is_theirs and step.series_start == 1 for step in history.values())
    return {1: _UNKNOWN_STEP._replace(is_theirs=True), **history} if is_in_time and starts_a_series else history


def _undo_of(memory: Memory, history: _History) -> Undo:
    """Take back the writer's latest unbroken changes, if nobody else has built on an earlier one of theirs."""

    def leave(reason: str) -> Undo:
        return Undo(memory, Remedy.LEAVE, reason=reason)

    def is_theirs(number: int) -> bool:
        return history.get(number, _UNKNOWN_STEP).is_theirs

    if memory.was_reverted:
        return leave(_TAKEN_BACK)
    standing = list(_standing_revisions(memory.revision, history))
    their_latest = list(takewhile(is_theirs, standing))
    earlier = standing[len(their_latest) :]
    might_stand = [] if their_latest else _before_a_gap(standing, history)
    if any(map(is_theirs, earlier + might_stand)):
        return leave("It has been changed or reviewed since.")
    if not their_latest:
        return leave(_TAKEN_BACK)
    if not earlier:  # They created it.
        return Undo(memory, Remedy.REJECT) if memory.status == Status.ACTIVE else leave("It is out of use already.")
    if earlier[0] not in history or not memory.type.is_standalone:
        return leave("Its earlier state cannot be restored.")
    return Undo(memory, Remedy.RESTORE, to_revision=earlier[0])


def _before_a_gap(standing: list[int], history: _History) -> list[int]:
    """The revisions from before some that were pruned. Nothing shows whether those still count."""
    oldest = standing[-1]
    return [] if oldest in history else [number for number in history if number < oldest]


def _standing_revisions(number: int, history: _History) -> Iterator[int]:
    """The revisions that lead to a memory's present state, latest first, without those taken back already.

    Where old revisions were dropped, they end with the first number that is missing from `history`.
    """
    while step := history.get(number):
        if step.restores and not step.is_theirs:
            # This revision restored an earlier one, so the revisions between the two no longer count.
            number = step.restores
            continue
        if not step.is_flag:  # A flag changes nothing that a revert could take back.
            yield number
        is_series_theirs = step.is_theirs and history.get(step.series_start or 0, _UNKNOWN_STEP).is_theirs
        number = step.series_start if step.series_start and is_series_theirs else number - 1
    if number:
        yield number
