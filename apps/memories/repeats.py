"""The same team, agent, kind, tags and text is one memory. A unique fingerprint holds that."""

from collections.abc import Iterable
from uuid import UUID

from apps.core.ids import digest_of
from apps.core.text import fold_case
from apps.memories.filters import with_status
from apps.memories.models import MESSAGE, Memory, Status


def fingerprint_of(memory: Memory) -> UUID | None:
    """None for a memory that is never folded into another."""
    if memory.kind == MESSAGE or memory.key or memory.status == Status.SUPERSEDED:
        return None
    return digest_of(memory.team_id, memory.agent_id, memory.kind, sorted(memory.tags), fold_case(memory.content))


def release_expired(fingerprints: Iterable[UUID | None]) -> None:
    """An expired memory gives up its fingerprint when another wants it."""
    wanted = [fingerprint for fingerprint in fingerprints if fingerprint]
    Memory.objects.filter(with_status(Status.EXPIRED), fingerprint__in=wanted).update(fingerprint=None)
