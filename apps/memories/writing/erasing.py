"""Deleting, for good: the text leaves every table."""

from collections.abc import Sequence
from enum import Enum, auto
from uuid import UUID

from django.db.models import Q, QuerySet
from more_itertools import chunked

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write, lock_rows
from apps.core.errors import Invalid
from apps.index.entries import remove_texts
from apps.memories import trust
from apps.memories.filters import matching
from apps.memories.inputs import MemoryFilter, MemoryReference, SeenMemory
from apps.memories.models import Memory
from apps.memories.writing import followers
from apps.memories.writing.locking import check_seen, lock_memories, lock_memory
from apps.teams import audit

_IDS_PER_STATEMENT = 1000


class Override(Enum):
    """The reasons for which memories are erased whatever their tags, tier and rejection."""

    UPKEEP = auto()
    ERASURE_OF_A_PERSON = auto()
    DELETION_OF_THE_TEAM = auto()
    #: The uploader's right to replace the document was checked when the file came in.
    NEW_VERSION_OF_A_DOCUMENT = auto()


@atomic_write
def delete_memory(actor: Actor, reference: MemoryReference) -> int:
    memory = lock_memory(actor, SeenMemory(id=reference.id))
    trust.require_change(actor, memory)
    return erase(actor, [memory.pk])


@atomic_write
def delete_memories(actor: Actor, wanted: MemoryFilter, seen: str | None = None) -> int:
    """Delete the memories that match. `seen` is the `seal_of` those that a person agreed to delete."""
    matching_now = deletable(actor, wanted)
    if seen is None:
        for follow in followers.before_clearing:
            follow(actor, wanted)
    doomed = lock_memories(matching_now)
    check_seen(seen, Memory.objects.filter(pk__in=doomed))
    erase(actor, doomed)
    return len(doomed)  # Some may have gone along with others, as a summary does with its messages.


def deletable(actor: Actor, wanted: MemoryFilter) -> QuerySet[Memory]:
    """The memories that match a filter, of any status, and that the actor may change."""
    actor.require(Role.AGENT, "delete memories")
    if wanted.is_empty:
        raise Invalid("Is empty and would match everything. Give at least one condition.", field="filter")
    for name, value in wanted:
        if value in ([], {}):  # More likely a list that failed to fill than a wish to match everything.
            raise Invalid("Is empty. Fill it or leave it out.", field=f"filter.{name}")
    return Memory.objects.filter(matching(actor, wanted), trust.changeable_by(actor))


def erase_all(actor: Actor, memories: QuerySet[Memory], override: Override | None = None) -> int:
    return erase(actor, lock_memories(memories), override)


def erase(actor: Actor, memory_ids: Sequence[UUID], override: Override | None = None) -> int:
    """Delete those of these locked memories that the actor may erase, and give their number.

    The check is here so that it also holds for what one erasure takes along, such as a message's summary.
    """
    allowed = Memory.objects.filter(Q(team_id=actor.team_id) if override else trust.erasable_by(actor))
    erased = 0
    for batch in chunked(memory_ids, _IDS_PER_STATEMENT):
        if ids := lock_rows(allowed.filter(pk__in=batch), to_delete=True):
            for follow in followers.before_erasure:
                follow(actor, ids)
            remove_texts(actor.team_id, ids)
            Memory.objects.filter(pk__in=ids).only("pk").delete()
            audit.record(actor, "memory.deleted", ids)
        erased += len(ids)
    return erased
