"""Locking memories as their caller last saw them, which is how every change begins.

Every transaction takes its locks in one order, so that no two wait for each other: rows of waiting work, keys' names,
documents, entities, memories, and last embedding jobs. Rows of one table are locked in the order of their ids.
"""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q, QuerySet

from apps.core.actor import Actor
from apps.core.database import lock_rows
from apps.core.errors import Conflict, NotFound
from apps.core.ids import digest_of
from apps.index.jobs import lock_jobs
from apps.memories.filters import id_meant, reachable
from apps.memories.inputs import SeenMemory
from apps.memories.memory_types import CHUNKS, FACTS, MESSAGES, TYPE_FIELDS
from apps.memories.models import Action, Memory
from apps.memories.writing import hooks

#: A change to one of these reaches no other memory, document or entity.
_STANDS_ALONE = Q(supersedes=None) & ~CHUNKS & ~MESSAGES & ~FACTS


def lock_memory(actor: Actor, seen: SeenMemory, field: str = "id") -> Memory:
    wanted = reachable(actor).filter(pk=id_meant(actor, seen.id, field))
    memory = wanted.filter(_STANDS_ALONE).select_for_update(no_key=True).first()
    if memory is None and lock_memories(wanted):
        memory = wanted.first()
    if memory is None:
        raise NotFound("No memory has this id.", field=field)
    require_seen(memory, seen.expected_revision)
    return memory


def require_seen(memory: Memory, expected: int | None) -> None:
    """A flag makes a revision but changes nothing else, so it is no conflict. It only stays open."""
    if expected and expected < memory.revision:
        flags_since = memory.revisions.filter(number__gt=expected, action=Action.FLAGGED).count()
        if flags_since == memory.revision - expected:
            memory.seen_revision = expected
            return
    check_revision(expected, memory.revision)


def lock_memories(memories: QuerySet[Memory]) -> list[UUID]:
    """Lock memories with all that a change to them may reach, and give the ids of those that still match.

    A transaction that changes several memories calls this once for all of them, before it changes any.
    """
    found = list(memories.only(*TYPE_FIELDS, "team", "thread", "document_id", "supersedes"))
    if not found:
        return []
    ids = {memory.pk for memory in found}
    reached = {memory.supersedes_id for memory in found if memory.supersedes_id}
    for hook in hooks.before_locking:
        reached.update(hook(found))
    lock_jobs(lock_rows(Memory.objects.filter(pk__in=ids | reached)))
    return list(memories.filter(pk__in=ids).order_by("pk").values_list("pk", flat=True))


def lock_named(actor: Actor, ids_or_refs: Iterable[UUID | str]) -> None:
    lock_memories(reachable(actor).filter(pk__in=[id_meant(actor, each) for each in ids_or_refs]))


def check_revision(expected: int | None, actual: int) -> None:
    if expected not in (None, actual):
        raise Conflict(f"It is now at revision {actual}, not {expected}. Read it again.", field="expected_revision")


def etag_of(memories: Iterable[Memory]) -> str:
    """A digest of these memories' ids and revisions. It guards a set as `expected_revision` guards one memory."""
    if isinstance(memories, QuerySet):
        versions = list(memories.values_list("pk", "revision"))
    else:
        versions = [(memory.pk, memory.revision) for memory in memories]
    return digest_of(sorted((pk.int, revision) for pk, revision in versions)).hex


def check_etag(etag: str | None, memories: Iterable[Memory]) -> None:
    if etag is not None and etag != etag_of(memories):
        raise Conflict("The memories that this touches are no longer those shown.", field="expected_revision")
