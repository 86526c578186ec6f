"""Asking a curator to look at a memory again. It stays in use until they answer."""

from collections.abc import Collection, Sequence
from typing import Annotated
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.end_users import NOBODY
from apps.core.errors import Conflict
from apps.core.inputs import Note, OptionalName, lenient
from apps.core.prefetching import grouped, prefetched
from apps.memories.history.revisions import drop_old_revisions, keep_revisions
from apps.memories.inputs import MemoryReference, SeenMemory
from apps.memories.models import Action, Fault, Flag, Memory, Status
from apps.memories.writing.locking import lock_memory
from apps.teams import audit
from apps.teams.credentials import screened

_VERDICTS = (Action.KEPT, Action.PROMOTED, Action.REJECTED, Action.SUPERSEDED, Action.ENDED)
_CORRECTIONS = {"content", "value", "expires_at"}


class NewFlag(MemoryReference):
    flag: Annotated[Fault, lenient(str.lower)]
    comment: Note = ""
    run_id: OptionalName = ""


@atomic_write
def flag_memory(actor: Actor, new: NewFlag) -> Memory:
    """A writer's later flag takes the place of its open one.

    A flag makes a revision, so that `expected_revision` tells which flags a curator has read.
    """
    actor.require(Role.AGENT, "flag memories")
    memory = lock_memory(actor, SeenMemory(id=new.id))
    if memory.current_status != Status.ACTIVE:
        raise Conflict(f"It is {memory.current_status} already, so no agent is told it.")
    said = {"fault": new.flag, "comment": screened(actor.team_id, new.comment, "comment"), "run_id": new.run_id}
    end_user = NOBODY if memory.end_user else actor.end_user
    whose = {"flagged_by": actor.name, "end_user": end_user}
    own = memory.flags.filter(**whose, settled_at_revision=None)
    if own.filter(**said).exists():
        return memory
    own.delete()
    memory.flagged_as, memory.revision, memory.updated_at = new.flag, memory.revision + 1, timezone.now()
    memory.save(update_fields=["flagged_as", "revision", "updated_at"])
    memory.flags.create(**said, **whose, raised_at_revision=memory.revision, created_at=memory.updated_at)
    # The team's history is read by everyone and outlives an end user, so their run's id stays out of it.
    keep_revisions(actor, [memory.pk], Action.FLAGGED, "" if end_user else new.run_id)
    drop_old_revisions(memory)
    audit.record(actor, "memory.flagged", [memory.pk], flag=new.flag)
    return memory


def withdraw(actor: Actor, flags: Sequence[Flag]) -> None:
    """Take back flags, whose memories are locked."""
    Flag.objects.filter(pk__in=[flag.pk for flag in flags]).delete()
    for memory in Memory.objects.filter(pk__in=[flag.memory_id for flag in flags]):
        _label_by_open_flags(memory)
        memory.save(update_fields=["flagged_as"])
    audit.record(actor, "memory.flag_withdrawn", [flag.memory_id for flag in flags])


def flags_raised_for(actor: Actor) -> QuerySet[Flag]:
    """Those on the team's memories that were raised while serving the actor's end user."""
    return Flag.objects.filter(memory__team_id=actor.team_id, end_user=actor.end_user).exclude(end_user=NOBODY)


def open_flags_of(actor: Actor, memory: Memory) -> list[Flag]:
    return [flag for flag in _flags_of(actor, memory) if not flag.settled_at_revision] if memory.flagged_as else []


def settled_flags_of(actor: Actor, memory: Memory) -> list[Flag]:
    return [flag for flag in _flags_of(actor, memory) if flag.settled_at_revision]


def _flags_of(actor: Actor, memory: Memory) -> list[Flag]:
    """A comment is unreviewed text, so only curators see other writers' and other end users' flags."""

    def load(memories: Sequence[Memory]) -> dict[UUID, list[Flag]]:
        flags = Flag.objects.filter(memory__in=memories).order_by("created_at")
        return grouped((flag.memory_id, flag) for flag in flags)

    flags = prefetched(memory, "flags", load).get(memory.pk, [])
    if actor.has(Role.CURATOR):
        return flags
    return [flag for flag in flags if flag.flagged_by == actor.name and flag.end_user in (NOBODY, actor.end_user)]


# What a revision does to flags. The memory is locked, and is saved afterwards.


def is_answer(writer: Actor, action: Action, changed: Collection[str]) -> bool:
    is_correction = action == Action.EDITED and not _CORRECTIONS.isdisjoint(changed)
    return writer.has(Role.CURATOR) and (action in _VERDICTS or is_correction)


def settle(memory: Memory) -> None:
    """Settle the flags that the curator can have read."""
    seen = memory.flags.filter(raised_at_revision__lte=memory.seen_revision or memory.revision)
    seen.filter(settled_at_revision=None).update(settled_at_revision=memory.revision + 1)
    _label_by_open_flags(memory)


def reopen(memory: Memory, since_revision: int) -> None:
    """Open flags again, after the revision that answered them has been undone."""
    if memory.flags.filter(settled_at_revision__gt=since_revision).update(settled_at_revision=None):
        _label_by_open_flags(memory)


def _label_by_open_flags(memory: Memory) -> None:
    latest = memory.flags.filter(settled_at_revision=None).order_by("created_at").last()
    memory.flagged_as = latest.fault if latest else ""
