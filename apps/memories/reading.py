from collections.abc import Iterable, Sequence
from datetime import datetime
from uuid import UUID

from django.db import models

from apps.core.actor import Actor
from apps.core.end_users import NOBODY
from apps.core.paging import Page, Paging, paginate, paginate_each, paginate_parts
from apps.core.prefetching import grouped, prefetch_together, prefetched
from apps.memories.filters import active_matching, id_meant, matching, reachable
from apps.memories.inputs import MemoryFilter, MemoryReference
from apps.memories.models import Citation, Memory, Revision
from apps.memories.stats import importance


class Order(models.TextChoices):
    RECENT = "recent"
    OLDEST = "oldest"
    IMPORTANCE = "importance"
    UPDATED = "updated"


_BY_TIME = {Order.RECENT: "-occurred_at", Order.OLDEST: "occurred_at", Order.UPDATED: "-updated_at"}


def find_memory(actor: Actor, reference: MemoryReference) -> Memory | None:
    return reachable(actor).filter(pk=id_meant(actor, reference.id)).first()


def listed(actor: Actor, wanted: MemoryFilter) -> models.QuerySet[Memory]:
    """The memories that match a filter: only active ones, unless the filter names statuses."""
    if wanted.needs_review and not wanted.end_user_id:
        actor = actor.reaching_end_users()  # An end user's memory waits for review once it is flagged.
    return Memory.objects.filter(matching(actor, wanted) if wanted.statuses else active_matching(actor, wanted))


def list_memories(actor: Actor, wanted: MemoryFilter, paging: Paging, order: Order = Order.RECENT) -> Page[Memory]:
    memories = listed(actor, wanted)
    by_time = _BY_TIME.get(order)
    if by_time and actor.end_user:
        parts = [memories.filter(end_user=owner) for owner in (NOBODY, actor.end_user)]
        return paginate_parts(memories, parts, paging, by_time)
    if by_time:
        return paginate(memories, paging, by_time)
    used = memories.filter(is_used=True).annotate(rank=importance.RANK)
    unused = memories.filter(is_used=False).annotate(rank=importance.RANK_IF_UNUSED)
    return paginate_parts(memories.annotate(rank=importance.RANK), [used, unused], paging, "-rank")


def visible_revisions(actor: Actor) -> models.QuerySet[Revision]:
    """The revisions that an actor may read. Those from while a memory was outside the actor's tags are left out."""
    in_scope = actor.reaching_end_users().scope.filter(Revision, through="memory__")
    return Revision.objects.filter(in_scope, memory__in=reachable(actor))


def list_revisions(actor: Actor, reference: MemoryReference, paging: Paging) -> Page[Revision]:
    """A memory's revisions, latest first."""
    revisions = visible_revisions(actor).filter(memory_id=id_meant(actor, reference.id))
    return paginate(revisions, paging, "-number")


def revisions_of(actor: Actor, memory: Memory, paging: Paging) -> Page[Revision]:
    """`list_revisions` for each memory of a list."""

    def load(memories: Sequence[Memory]) -> dict[UUID, Page[Revision]]:
        return paginate_each(visible_revisions(actor), "memory_id", [each.pk for each in memories], paging, "-number")

    return prefetched(memory, ("revisions", actor, paging), load)[memory.pk]


def memory_named_by(actor: Actor, row: models.Model, column: str) -> Memory | None:
    """`find_memory` for each row of a list that has a memory's id in `column`."""

    def load(rows: Sequence[models.Model]) -> dict[UUID, Memory]:
        memories = reachable(actor).filter(pk__in=[getattr(each, column) for each in rows])
        return {memory.pk: memory for memory in prefetch_together(list(memories))}

    wanted = getattr(row, column)
    return prefetched(row, (column, actor), load).get(wanted) if wanted else None


def evidence_of(actor: Actor, memory: Memory) -> list[Memory]:
    """The messages that a memory was learned from, in order. For a profile field, those behind its present value."""
    cited = messages_cited_by(actor, memory)
    return said_at(memory.occurred_at, cited) if memory.type.has_dated_values else cited


def said_at(moment: datetime, messages: Iterable[Memory]) -> list[Memory]:
    """The messages behind a field's value. A learned value has its message's date, so the date picks them out."""
    return [message for message in messages if message.occurred_at == moment]


def messages_cited_by(actor: Actor, memory: Memory) -> list[Memory]:
    def load(memories: Sequence[Memory]) -> dict[UUID, list[Memory]]:
        cited = Citation.objects.filter(memory__in=memories, message__in=reachable(actor)).select_related("message")
        citations = list(cited.order_by("message__occurred_at", "message"))
        prefetch_together([citation.message for citation in citations])
        return grouped((citation.memory_id, citation.message) for citation in citations)

    return prefetched(memory, ("evidence", actor), load).get(memory.pk, [])
