"""Promoting and rejecting."""

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Conflict
from apps.memories import trust
from apps.memories.filters import visible
from apps.memories.inputs import Promotion, Rejection, SeenMemory
from apps.memories.models import Action, Memory, Status, Tier
from apps.memories.writing.revisions import lock_memory, save_revision


@atomic_write
def promote(actor: Actor, promotion: Promotion) -> Memory:
    """Move a memory into a curated tier, as the reviewer last saw it.

    That also lifts a rejection, and acknowledges a lesson.
    """
    memory = _lock_for_review(actor, promotion)
    if (memory.tier, memory.status) != (promotion.tier, Status.ACTIVE) or memory.awaits_review:
        move_to_tier(actor, memory, promotion.tier)
    return memory


@atomic_write
def reject(actor: Actor, rejection: Rejection) -> Memory:
    """Take a memory out of search and context, and keep it so that a repeat stays out too."""
    memory = _lock_for_review(actor, rejection)
    if memory.status != Status.REJECTED:
        memory.status = Status.REJECTED
        memory.rejection_reason = rejection.reason
        save_revision(actor, memory, Action.REJECTED)
    return memory


def move_to_tier(actor: Actor, memory: Memory, tier: Tier) -> None:
    memory.tier = tier
    memory.status = Status.ACTIVE
    memory.rejection_reason = ""
    memory.awaits_review = False
    save_revision(actor, memory, Action.PROMOTED)
    if memory.supersedes_id and (older := visible(actor).select_for_update().filter(pk=memory.supersedes_id).first()):
        end_superseded(actor, older)


def end_superseded(actor: Actor, older: Memory) -> None:
    if older.status == Status.ACTIVE:
        older.status = Status.SUPERSEDED
        older.fingerprint = None
        save_revision(actor, older, Action.SUPERSEDED)


def _lock_for_review(actor: Actor, seen: SeenMemory) -> Memory:
    actor.require(Role.CURATOR, "review memories")
    memory = lock_memory(actor, seen)
    trust.refuse_chunk(memory)
    if memory.status == Status.SUPERSEDED:
        raise Conflict("A newer memory has superseded this one. Review that instead.")
    return memory
