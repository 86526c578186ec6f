"""The same team, agent, kind, tags and text is one memory. A unique fingerprint holds that."""

from collections.abc import Iterable
from uuid import UUID

from apps.core.ids import digest_of
from apps.core.text import fold_case
from apps.memories.filters import with_status
from apps.memories.models import CHUNK, FAILURE_EXTRACTOR, MESSAGE, RELATION, Memory, Status


def fingerprint_of(memory: Memory) -> UUID | None:
    """None for a memory that is never folded into another."""
    if memory.kind in (MESSAGE, CHUNK, RELATION) or memory.key or memory.proposed_by == FAILURE_EXTRACTOR:
        return None
    if memory.status == Status.SUPERSEDED:
        return None
    return digest_of(memory.team_id, memory.agent_id, memory.kind, sorted(memory.tags), fold_case(memory.content))


def release_expired(fingerprints: Iterable[UUID | None]) -> None:
    """An expired memory gives up its fingerprint when another wants it."""
    wanted = [fingerprint for fingerprint in fingerprints if fingerprint]
    Memory.objects.filter(with_status(Status.EXPIRED), fingerprint__in=wanted).update(fingerprint=None)
