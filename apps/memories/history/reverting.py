"""Taking back everything that one run, agent or token wrote in a stretch of time."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Conflict
from apps.core.ids import digest_of
from apps.core.prefetching import prefetch_together
from apps.memories.history.planning import Remedy, Undo, flags_raised_by, plan_revert
from apps.memories.history.undoing import undo_all
from apps.memories.history.writes import PendingWork, WorkKind, Writes
from apps.memories.models import Flag, Revision
from apps.memories.review.flagging import withdraw
from apps.memories.writing import hooks
from apps.memories.writing.locking import etag_of


@dataclass(frozen=True)
class RevertPlan:
    items: list[Undo]
    #: What a worker had still to do for the writer. A revert cancels it.
    pending_work: list[PendingWork]
    #: The writer's open flags, which a revert withdraws.
    flags: list[Flag]
    until: datetime

    @property
    def etag(self) -> str:
        """Equal for two previews only if they would do the same."""
        others = [work.id.hex for work in self.pending_work], [flag.pk for flag in self.flags]
        return digest_of(etag_of(undo.memory for undo in self.items), *others).hex


@atomic_write
def preview_revert(actor: Actor, writes: Writes) -> RevertPlan:
    """Each step that can meet an obstacle is tried and rolled back, so the preview says what the revert will do."""
    planned = _plan(actor, writes)
    _cancel(planned.pending_work)
    tried = undo_all(actor, [undo for undo in planned.items if not _is_certain(undo)])
    transaction.set_rollback(True)
    outcomes = {undo.memory.pk: undo for undo in tried}
    # Each item gets its outcome, but keeps its memory as it was before the trial.
    items = [replace(outcomes.get(undo.memory.pk, undo), memory=undo.memory) for undo in planned.items]
    return replace(planned, items=items)


@atomic_write
def revert_writes(actor: Actor, writes: Writes, seen: str | None = None) -> RevertPlan:
    """Take the writes back. `seen` is a preview's `etag`, and refuses a revert that differs."""
    planned = _plan(actor, writes)
    if seen not in (None, planned.etag):
        raise Conflict("The memories that this touches are no longer those shown.", field="expected_revision")
    _cancel(planned.pending_work)
    outcomes = undo_all(actor, planned.items)
    withdraw(actor, planned.flags)
    prefetch_together([undo.memory for undo in outcomes])
    return replace(planned, items=outcomes)


def revisions_returning(items: Sequence[Undo]) -> dict[UUID, Revision]:
    """For each memory that goes back, the state that it goes back to."""
    wanted = [Q(memory=item.memory, number=item.to_revision) for item in items if item.to_revision]
    return {each.memory_id: each for each in Revision.objects.filter(reduce(operator.or_, wanted, Q(pk__in=[])))}


def _plan(actor: Actor, writes: Writes) -> RevertPlan:
    actor.require(Role.CURATOR, "revert writes")
    # Locking the pending work first waits for any worker that is saving, so its writes are then in the plan.
    work = [each for kind in WorkKind for each in hooks.pending_work[kind](actor, writes)]
    items = plan_revert(actor, writes)
    flags = flags_raised_by(actor, writes).select_related("memory").order_by("pk")
    return RevertPlan(items, work, list(flags), writes.until)


def _cancel(pending_work: Sequence[PendingWork]) -> None:
    for work in pending_work:
        work.cancel()


def _is_certain(undo: Undo) -> bool:
    """Whether a preview need not try this step: nothing stops or depends on the rejection of a lone memory."""
    memory = undo.memory
    return undo.remedy == Remedy.REJECT and not (memory.document_id or memory.supersedes_id)
