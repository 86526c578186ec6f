"""Locking a memory as its caller last saw it, which is how every change begins."""

from apps.core.actor import Actor
from apps.core.errors import Conflict, NotFound
from apps.memories.filters import visible
from apps.memories.inputs import SeenMemory
from apps.memories.models import Memory


def lock_memory(actor: Actor, seen: SeenMemory, field: str = "id") -> Memory:
    memory = visible(actor).select_for_update().filter(pk=seen.id).first()
    if memory is None:
        raise NotFound("No memory has this id.", field=field)
    check_revision(seen.expected_revision, memory.revision)
    return memory


def check_revision(expected: int | None, actual: int) -> None:
    if expected not in (None, actual):
        raise Conflict(f"It is now at revision {actual}, not {expected}. Read it again.", field="expected_revision")
