"""Locking a memory as its caller last saw it, which is how every change begins."""

from collections.abc import Iterable

from django.db.models import QuerySet

from apps.core.actor import Actor
from apps.core.errors import Conflict, NotFound
from apps.core.ids import digest_of
from apps.memories.filters import id_meant, reachable
from apps.memories.inputs import SeenMemory
from apps.memories.models import Memory


def lock_memory(actor: Actor, seen: SeenMemory, field: str = "id") -> Memory:
    memory = reachable(actor).select_for_update().filter(pk=id_meant(actor, seen.id, field)).first()
    if memory is None:
        raise NotFound("No memory has this id.", field=field)
    check_revision(seen.expected_revision, memory.revision)
    return memory


def check_revision(expected: int | None, actual: int) -> None:
    if expected not in (None, actual):
        raise Conflict(f"It is now at revision {actual}, not {expected}. Read it again.", field="expected_revision")


def seal_of(memories: Iterable[Memory]) -> str:
    """A digest of these memories' ids and revisions. It guards a set as `expected_revision` guards one memory."""
    if isinstance(memories, QuerySet):
        versions = list(memories.values_list("pk", "revision"))
    else:
        versions = [(memory.pk, memory.revision) for memory in memories]
    return digest_of(sorted((pk.int, revision) for pk, revision in versions)).hex


def check_seen(seal: str | None, memories: Iterable[Memory]) -> None:
    if seal is not None and seal != seal_of(memories):
        raise Conflict("The memories that this touches are no longer those shown.", field="expected_revision")
