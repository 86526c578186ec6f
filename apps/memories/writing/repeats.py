"""The same team, end user, project, agent, kind, tags and text is one memory. A unique fingerprint holds that."""

from collections.abc import Iterable, Mapping, Sequence
from uuid import UUID

from django.db.models import Q

from apps.core.ids import digest_of
from apps.core.projects import digest_suffix
from apps.core.text import fold_case
from apps.memories.filters import with_status
from apps.memories.models import Memory, Status


def fingerprint_of(memory: Memory) -> UUID | None:
    """The digest that a memory shares with its repeats. None if its sort has no repeats, or it has ended.

    A memory that a curator rejected keeps it, so that a repeat stays rejected. One that was reverted does not.
    """
    has_ended = memory.current_status in (Status.SUPERSEDED, Status.EXPIRED) or memory.was_reverted
    return _digest_of(memory) if memory.type.deduplicates and not has_ended else None


def duplicate_of(draft: Memory) -> Memory | None:
    """The stored memory that a draft would duplicate."""
    if not draft.type.deduplicates:
        return None
    return Memory.objects.filter(fingerprint=_digest_of(draft)).exclude(with_status(Status.EXPIRED)).first()


def duplicating_any_of(drafts: Iterable[Memory]) -> Q:
    return Q(fingerprint__in=[_digest_of(draft) for draft in drafts if draft.type.deduplicates])


def release_expired(fingerprints: Iterable[UUID | None]) -> None:
    """Clear the fingerprints of expired memories, so that new memories with the same text can take them."""
    wanted = [fingerprint for fingerprint in fingerprints if fingerprint]
    Memory.objects.filter(with_status(Status.EXPIRED), fingerprint__in=wanted).update(fingerprint=None)


def insert_unless_repeated(drafts: Sequence[Memory]) -> list[Memory]:
    """Insert drafts. Gives for each the draft itself, or the locked memory that it repeats."""
    for draft in drafts:
        draft.fingerprint = _digest_of(draft) if draft.type.deduplicates and draft.status != Status.SUPERSEDED else None
    Memory.objects.bulk_create([draft for draft in drafts if not draft.fingerprint])
    # Of drafts that repeat each other, the first is stored.
    waiting = {draft.fingerprint: draft for draft in reversed(drafts) if draft.fingerprint}
    holders: dict[UUID, Memory] = {}
    while waiting:  # A second round is needed only if the existing memory is deleted between these statements.
        holders |= _insert_or_lock(waiting)
        waiting = {fingerprint: draft for fingerprint, draft in waiting.items() if fingerprint not in holders}
    return [holders[draft.fingerprint] if draft.fingerprint else draft for draft in drafts]


def _insert_or_lock(drafts: Mapping[UUID, Memory]) -> dict[UUID, Memory]:
    release_expired(drafts)
    # In key order, so that two batches cannot each wait for the other.
    Memory.objects.bulk_create([drafts[fingerprint] for fingerprint in sorted(drafts)], ignore_conflicts=True)
    inserted = set(Memory.objects.filter(pk__in=[draft.pk for draft in drafts.values()]).values_list("pk", flat=True))
    holders = {fingerprint: draft for fingerprint, draft in drafts.items() if draft.pk in inserted}
    others = Memory.objects.filter(fingerprint__in=drafts.keys() - holders.keys())
    locked = others.order_by("pk").select_for_update(no_key=True)
    return holders | {memory.fingerprint: memory for memory in locked if memory.fingerprint}


def _digest_of(memory: Memory) -> UUID:
    parts = [memory.team_id, memory.agent_id, memory.kind, sorted(memory.tags), fold_case(memory.content)]
    return digest_of(*parts, *digest_suffix(memory.end_user, memory.project))
