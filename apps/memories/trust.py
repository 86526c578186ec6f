"""What an actor may do to a memory that it can see."""

from typing import Protocol

from django.db.models import Q

from apps.core.actor import Actor, Role
from apps.core.errors import Forbidden, Invalid
from apps.memories.models import Memory, Status, Tier


class Owned(Protocol):
    """A memory or a document."""

    @property
    def proposed_by(self) -> str: ...
    @property
    def status(self) -> str: ...
    @property
    def is_curated(self) -> bool: ...


def require_tier(actor: Actor, tier: Tier) -> None:
    actor.require(Role.AGENT, "write memories")
    if tier != Tier.PROPOSED and not actor.has(Role.CURATOR):
        raise Forbidden("Only a curator writes a curated tier. Leave it out to propose the memory.", field="tier")


def changeable_by(actor: Actor) -> Q:
    """`may_change` as a filter, for an actor that may write."""
    if actor.has(Role.CURATOR):
        return Q()
    return Q(tier=Tier.PROPOSED, proposed_by=actor.name) & ~Q(status=Status.REJECTED)


def may_change(actor: Actor, memory: Owned) -> bool:
    # A rejection has to stand: an agent that could edit or delete the memory could propose it again.
    is_own_proposal = memory.proposed_by == actor.name and not memory.is_curated and memory.status != Status.REJECTED
    return actor.has(Role.CURATOR) or (actor.has(Role.AGENT) and is_own_proposal)


def require_change(actor: Actor, memory: Owned) -> None:
    actor.require(Role.AGENT, "change memories")
    if not may_change(actor, memory):
        raise Forbidden(
            "Only a curator changes a memory that is curated, rejected or someone else's."
            " Propose a new one that supersedes it."
        )


def refuse_chunk(memory: Memory) -> None:
    if not memory.sort.changes_alone:
        raise Invalid(f"A chunk changes only with its whole document. Review or replace document {memory.document_id}.")
