"""Promoting, rejecting, keeping and pinning."""

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Conflict, Invalid
from apps.memories import trust
from apps.memories.inputs import Pinning, Promotion, Rejection, SeenMemory
from apps.memories.models import Action, Memory, Status, Tier
from apps.memories.writing import hooks
from apps.memories.writing.changes import revise
from apps.memories.writing.locking import lock_memory


@atomic_write
def promote(actor: Actor, promotion: Promotion) -> Memory:
    """Move a memory into a curated tier, as the reviewer last saw it.

    That also lifts a rejection, and acknowledges a lesson.
    """
    memory = _lock_for_review(actor, promotion)
    move_to_tier(actor, memory, promotion.tier)
    return memory


@atomic_write
def reject(actor: Actor, rejection: Rejection) -> Memory:
    """Take a memory out of search and context, and keep it so that a repeat stays out too."""
    memory = _lock_for_review(actor, rejection)
    if memory.status != Status.REJECTED or memory.was_reverted:
        revise(
            actor, memory, Action.REJECTED, status=Status.REJECTED, rejection_reason=rejection.reason, is_pinned=False
        )
    return memory


@atomic_write
def keep(actor: Actor, seen: SeenMemory) -> Memory:
    """Answer a memory's flags by leaving it as it is."""
    actor.require(Role.CURATOR, "review memories")
    memory = lock_memory(actor, seen)
    revise(actor, memory, Action.KEPT)
    return memory


@atomic_write
def pin(actor: Actor, pinning: Pinning) -> Memory:
    actor.require(Role.CURATOR, "pin memories")
    memory = lock_memory(actor, pinning)
    if not memory.type.is_standalone:
        for pin_its_section in hooks.pin_chunk:
            pin_its_section(actor, memory, pinning.pinned)
        memory.refresh_from_db()
        return memory
    if pinning.pinned and not (memory.is_reviewed and memory.current_status == Status.ACTIVE):
        raise Invalid("Only a memory that is curated, reviewed and in use can be pinned. Promote it first.")
    revise(actor, memory, Action.EDITED, is_pinned=pinning.pinned)
    return memory


def move_to_tier(actor: Actor, memory: Memory, tier: Tier, run_id: str = "") -> None:
    revise(
        actor,
        memory,
        Action.PROMOTED,
        run_id,
        tier=tier,
        status=Status.ACTIVE,
        rejection_reason="",
        awaits_review=False,
    )


def _lock_for_review(actor: Actor, seen: SeenMemory) -> Memory:
    actor.require(Role.CURATOR, "review memories")
    memory = lock_memory(actor, seen)
    trust.refuse_chunk(memory)
    if memory.status == Status.SUPERSEDED:
        raise Conflict("A newer memory has superseded this one. Review that instead.")
    return memory
