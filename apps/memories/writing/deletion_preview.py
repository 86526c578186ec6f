"""All that a deletion would take, and deleting exactly that."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Conflict
from apps.core.ids import digest_of
from apps.memories import trust
from apps.memories.filters import reachable
from apps.memories.history.restoring import Restoration, restore_memory
from apps.memories.inputs import MemoryFilter
from apps.memories.models import Memory, Status
from apps.memories.writing import hooks
from apps.memories.writing.erasing import deletable, erase
from apps.memories.writing.locking import etag_of, lock_memories


@dataclass(frozen=True)
class Deletion:
    asked_for: QuerySet[Memory]
    #: What rests on those, such as a fact that was learned from a message.
    taken_along: QuerySet[Memory]
    #: The names of the documents that lose their last chunk, and so go too.
    documents: list[str]
    #: Older memories that one of these has replaced. They stay ended, unless they are brought back.
    replaced: QuerySet[Memory]
    #: Equal for two previews only if they would do the same.
    etag: str


def preview_deletion(actor: Actor, wanted: MemoryFilter) -> Deletion:
    asked_for = deletable(actor, wanted)
    along = Memory.objects.none()
    for resting_on in hooks.erased_along:
        along |= resting_on(asked_for)
    taken_along = along.filter(trust.erasable_by(actor)).exclude(pk__in=asked_for.values("pk"))
    documents = [name for emptied_by in hooks.emptied_documents for name in emptied_by(asked_for)]
    ended = reachable(actor).filter(status=Status.SUPERSEDED, successor_id__in=asked_for.values("pk"))
    replaced = ended.exclude(pk__in=asked_for.values("pk")) if actor.has(Role.CURATOR) else ended.none()
    etag = digest_of(etag_of(asked_for), etag_of(taken_along), documents).hex
    return Deletion(asked_for, taken_along, documents, replaced, etag)


@atomic_write
def delete_as_previewed(actor: Actor, wanted: MemoryFilter, seen: str, bringing_back: Collection[UUID]) -> int:
    """`seen` is a preview's ETag. Gives the number of memories that have gone, with those that were taken along."""
    lock_memories(deletable(actor, wanted) | reachable(actor).filter(pk__in=bringing_back))
    deletion = preview_deletion(actor, wanted)
    if deletion.etag != seen:
        raise Conflict("The memories that this touches are no longer those shown.", field="expected_revision")
    returning = list(deletion.replaced.filter(pk__in=bringing_back))
    ids = list(deletion.asked_for.order_by("pk").values_list("pk", flat=True))
    count = len(ids) + deletion.taken_along.count()
    erase(actor, ids)
    for memory in returning:
        last_in_use = memory.revisions.filter(status=Status.ACTIVE).latest("number")
        restore_memory(actor, Restoration(id=memory.pk, revision=last_in_use.number))
    return count
