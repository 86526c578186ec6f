"""Deleting, for good: the text leaves every table."""

from collections.abc import Sequence
from enum import StrEnum
from uuid import UUID

from django.db.models import Q, QuerySet
from more_itertools import chunked

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write, lock_rows
from apps.core.errors import Invalid
from apps.index.entries import remove_texts
from apps.memories import trust
from apps.memories.filters import is_within_project, matching
from apps.memories.inputs import MemoryFilter, MemoryReference, SeenMemory
from apps.memories.memory_types import HAS_NO_PROJECT
from apps.memories.models import Memory
from apps.memories.writing import hooks
from apps.memories.writing.locking import lock_memories, lock_memory
from apps.teams import audit

_IDS_PER_STATEMENT = 1000


class Override(StrEnum):
    """The reasons for which memories are erased whatever their tags, tier and rejection. The audit log gives them."""

    EXPIRY = "it had expired"
    EVICTION = "evicted, as a proposal of low confidence that nobody had used for long"
    ERASURE_OF_A_PERSON = "the erasure of an end user"
    DELETION_OF_THE_TEAM = "the deletion of the team"
    #: The uploader's right to replace the document was checked when the file came in.
    NEW_VERSION_OF_A_DOCUMENT = "a new version of its document"


@atomic_write
def delete_memory(actor: Actor, reference: MemoryReference) -> int:
    memory = lock_memory(actor, SeenMemory(id=reference.id))
    trust.require_change(actor, memory)
    return erase(actor, [memory.pk])


@atomic_write
def delete_memories(actor: Actor, wanted: MemoryFilter) -> int:
    matching_now = deletable(actor, wanted)
    for hook in hooks.before_clearing:
        hook(actor, wanted)
    doomed = lock_memories(matching_now)
    erase(actor, doomed)
    return len(doomed)  # Some may have gone along with others, as a summary does with its messages.


def deletable(actor: Actor, wanted: MemoryFilter) -> QuerySet[Memory]:
    """The memories that match a filter, of any status, and that the actor may change."""
    actor.require(Role.AGENT, "delete memories")
    if wanted.is_empty:
        raise Invalid("Is empty and would match everything. Give at least one condition.", field="filter")
    for name, value in wanted:
        if value in ([], {}):  # An empty list is more likely a bug in the caller than a wish to delete everything.
            raise Invalid("Is empty. Fill it or leave it out.", field=f"filter.{name}")
    memories = Memory.objects.filter(matching(actor, wanted), trust.changeable_by(actor))
    # A deletion within a project spares the team-wide memories, since other projects rely on them.
    if is_within_project(actor, wanted):
        return memories.filter(Q(project=actor.project) | HAS_NO_PROJECT)
    return memories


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
            for hook in hooks.before_erasure:
                hook(actor, ids)
            remove_texts(actor.team_id, ids)
            Memory.objects.filter(pk__in=ids).only("pk").delete()
            audit.record(actor, "memory.deleted", ids, **({"reason": override} if override else {}))
        erased += len(ids)
    return erased
