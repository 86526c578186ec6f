from django.db import models

from apps.core.actor import Actor
from apps.core.paging import Page, Paging, paginate
from apps.memories.filters import active_matching, matching, visible
from apps.memories.inputs import MemoryFilter, MemoryReference
from apps.memories.models import Memory, Revision, as_peers
from apps.memories.stats import importance


class Order(models.TextChoices):
    RECENT = "recent"
    IMPORTANCE = "importance"


def find_memory(actor: Actor, reference: MemoryReference) -> Memory | None:
    return visible(actor).filter(pk=reference.id).first()


def listed(actor: Actor, wanted: MemoryFilter) -> models.QuerySet[Memory]:
    """Only active ones, unless the filter names statuses."""
    return Memory.objects.filter(matching(actor, wanted) if wanted.statuses else active_matching(actor, wanted))


def list_memories(actor: Actor, wanted: MemoryFilter, paging: Paging, order: Order = Order.RECENT) -> Page[Memory]:
    memories = listed(actor, wanted)
    if order == Order.IMPORTANCE:
        memories = memories.annotate(rank=importance.RANK)
    page = paginate(memories, paging, "-rank" if order == Order.IMPORTANCE else "-occurred_at")
    as_peers(page.rows)
    return page


def visible_revisions(actor: Actor) -> models.QuerySet[Revision]:
    """Leaving out those from while a memory was outside the actor's tags."""
    return Revision.objects.filter(actor.scope.filter(team="memory__team_id"), memory__in=visible(actor))


def list_revisions(actor: Actor, reference: MemoryReference, paging: Paging) -> Page[Revision]:
    """Latest first."""
    return paginate(visible_revisions(actor).filter(memory_id=reference.id), paging, "-number")
