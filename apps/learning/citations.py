"""What the deletion of a message does to the memories that were learned from it."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from apps.core.actor import Actor
from apps.memories.memory_types import PROFILE_FIELDS, MemoryTypes
from apps.memories.models import REJECTED_BY_A_CURATOR, Action, Citation, Memory, Revision, Tier
from apps.memories.writing.erasing import erase_all


def learned_from(memories: Sequence[Memory]) -> Iterable[UUID]:
    messages = [memory for memory in memories if memory.type == MemoryTypes.MESSAGE]
    return Citation.objects.filter(message__in=messages).values_list("memory", flat=True)


def resting_on(messages: QuerySet[Memory]) -> QuerySet[Memory]:
    """An unreviewed memory may be close to a quotation, so it goes with the last message behind it.

    A rejected one stays, or it could be learned again. So does a profile field that someone has also set directly.
    """
    citing = Citation.objects.filter(message__in=messages).values("memory")
    has_other_evidence = Exists(Citation.objects.filter(memory=OuterRef("pk")).exclude(message__in=messages))
    learned = Memory.objects.filter(~has_other_evidence, pk__in=citing, tier=Tier.PROPOSED)
    direct_writes = Revision.objects.filter(memory=OuterRef("pk"), asked_at=None).exclude(action=Action.FLAGGED)
    return learned.exclude(REJECTED_BY_A_CURATOR).exclude(PROFILE_FIELDS & Q(Exists(direct_writes)))


def on_erasure(actor: Actor, memory_ids: Sequence[UUID]) -> None:
    erase_all(actor, resting_on(Memory.objects.filter(pk__in=memory_ids)))
