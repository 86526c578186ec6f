"""What an actor may do to a memory that it can see."""

from typing import Protocol

from django.db.models import Q

from apps.core.actor import Actor, Role
from apps.core.errors import Forbidden, Invalid
from apps.memories.memory_types import MemoryTypes
from apps.memories.models import REJECTED_BY_A_CURATOR, Memory, Status, Tier


class Owned(Protocol):
    """A memory or a document."""

    @property
    def proposed_by(self) -> str: ...
    @property
    def end_user(self) -> str: ...
    @property
    def status(self) -> str: ...
    @property
    def is_curated(self) -> bool: ...


def require_tier(actor: Actor, tier: Tier) -> None:
    actor.require(Role.AGENT, "write memories")
    if tier != Tier.PROPOSED and actor.end_user:
        raise Forbidden("What is written for an end user is a proposal. Leave the tier out.", field="tier")
    if tier != Tier.PROPOSED and not actor.has(Role.CURATOR):
        raise Forbidden("Only a curator writes a curated tier. Leave it out to propose the memory.", field="tier")


def changeable_by(actor: Actor) -> Q:
    """`may_change` as a filter, for an actor that may write."""
    if actor.has(Role.CURATOR):
        return Q()
    owned = Q(end_user=actor.end_user) if actor.end_user else Q(proposed_by=actor.name)
    return owned & Q(tier=Tier.PROPOSED) & ~Q(status=Status.REJECTED)


def erasable_by(actor: Actor) -> Q:
    """What an erasure may take, whoever wrote it. Only a curator erases what a curator has promoted or rejected."""
    in_scope = actor.reaching_end_users().scope.with_unreviewed().filter(Memory)
    if actor.has(Role.CURATOR):
        return in_scope
    return in_scope & Q(tier=Tier.PROPOSED, end_user=actor.end_user) & ~REJECTED_BY_A_CURATOR


def owns(actor: Actor, memory: Owned) -> bool:
    """What is known of an end user is theirs, whichever agent wrote it."""
    return memory.end_user == actor.end_user if actor.end_user else memory.proposed_by == actor.name


def may_change(actor: Actor, memory: Owned) -> bool:
    # A rejection has to stand: an agent that could edit or delete the memory could propose it again.
    is_own_proposal = owns(actor, memory) and not memory.is_curated and memory.status != Status.REJECTED
    return actor.has(Role.CURATOR) or (actor.has(Role.AGENT) and is_own_proposal)


def require_change(actor: Actor, memory: Owned) -> None:
    actor.require(Role.AGENT, "change memories")
    require_within_end_user(actor, memory)
    if not may_change(actor, memory):
        raise Forbidden(
            "Only a curator changes a memory that is curated, rejected or someone else's."
            " Propose a new one that supersedes it."
        )


def require_within_end_user(actor: Actor, memory: Owned) -> None:
    if actor.end_user and not memory.end_user:
        raise Forbidden("A request that acts for an end user changes nothing of the team's.")


def refuse_chunk(memory: Memory) -> None:
    if not memory.type.is_standalone:
        raise Invalid(f"A chunk changes only with its whole document. Review or replace document {memory.document_id}.")


def refuse_to_supersede_profile_field(older: Memory) -> None:
    """A profile field cannot be superseded, since a note in its place would not be told with every task."""
    if older.type == MemoryTypes.PROFILE_FIELD:
        raise Invalid("That is a field of the profile. Set the field to its new value instead.", field="supersedes")


def require_one_owner(older: Memory, end_user: str) -> None:
    if older.end_user != end_user:
        raise Forbidden("An end user's memories and the team's cannot supersede each other.", field="supersedes")
