"""When each fact stops being true.

That is worked out afresh from the facts of one source and relation whenever one of them changes. So the order of
writing does not matter, and rejecting or deleting an exclusive fact brings back the one that it ended.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from apps.core.actor import Actor
from apps.graph.entities import lock_entities
from apps.graph.models import Edge
from apps.memories.filters import visible, with_status
from apps.memories.memory_types import MemoryTypes
from apps.memories.models import Memory, Status, Tier


def settle(changed: Iterable[Edge]) -> None:
    """Work out `invalid_at` again on the timelines of edges that were just made, changed or deleted."""
    timelines: dict[tuple[UUID, str], list[Edge]] = {}
    for edge in changed:
        timelines.setdefault((edge.source_id, edge.relation_type), []).append(edge)
    lock_entities({source_id for source_id, _ in timelines})
    for (source_id, relation_type), edges in timelines.items():
        timeline = Edge.objects.filter(source_id=source_id, relation_type=relation_type)
        if not any(edge.is_exclusive for edge in edges) and not timeline.filter(is_exclusive=True).exists():
            timeline = timeline.filter(pk__in=[edge.pk for edge in edges])  # The rest cannot be affected.
        in_order = list(timeline.select_related("memory").order_by("valid_at", "pk"))
        for position, edge in enumerate(in_order):
            later = islice(in_order, position + 1, None)
            end = _end_of(edge, later)
            if end != edge.invalid_at:
                Memory.objects.filter(pk=edge.pk).update(invalid_at=end)


def ended_by_trying(actor: Actor, edges: QuerySet[Edge], change: Callable[[], object]) -> list[Memory]:
    """The facts among these that a change would cut short. It is tried, and the transaction is then rolled back."""
    before = list(visible(actor).filter(with_status(Status.ACTIVE), pk__in=edges.values("pk")).order_by("pk"))
    change()
    ends = dict(Memory.objects.filter(pk__in=[each.pk for each in before]).values_list("pk", "invalid_at"))
    transaction.set_rollback(True)
    return [memory for memory in before if ends.get(memory.pk) != memory.invalid_at]


def ended_by_promotion(memories: Sequence[Memory]) -> Iterator[tuple[UUID, UUID]]:
    facts = list(
        Edge.objects.filter(pk__in=[each.pk for each in memories if each.type == MemoryTypes.FACT]).select_related(
            "memory"
        )
    )
    if not facts:
        return
    in_reach = Q()
    for fact in facts:
        in_reach |= _open_before(fact)
    earlier_facts = list(Edge.objects.filter(in_reach).select_related("memory"))
    for fact in facts:
        fact.memory.tier, fact.memory.status = Tier.FACTS, Status.ACTIVE  # Not saved.
        yield from ((fact.pk, earlier.pk) for earlier in earlier_facts if _cuts_short(fact, earlier))


def _open_before(fact: Edge) -> Q:
    is_open = Q(memory__invalid_at=None) | Q(memory__invalid_at__gt=fact.valid_at)
    earlier = Q(is_open, source_id=fact.source_id, relation_type=fact.relation_type, valid_at__lte=fact.valid_at)
    return earlier if fact.is_exclusive else earlier & Q(is_exclusive=True)


def _cuts_short(later: Edge, earlier: Edge) -> bool:
    is_one_timeline = (later.source_id, later.relation_type) == (earlier.source_id, earlier.relation_type)
    is_in_order = (earlier.valid_at, earlier.pk) < (later.valid_at, later.pk)
    is_open = earlier.invalid_at is None or earlier.invalid_at > later.valid_at
    return is_one_timeline and is_in_order and is_open and _ends(later, earlier)


def _end_of(edge: Edge, later: Iterable[Edge]) -> datetime | None:
    succeeded_at = next((each.valid_at for each in later if _ends(each, edge)), None)
    return min(filter(None, [succeeded_at, edge.memory.ended_at]), default=None)


def _ends(later: Edge, earlier: Edge) -> bool:
    # An exclusive fact that was back-dated lasts until the next one already known.
    is_claimed = later.is_exclusive or (earlier.is_exclusive and later.memory.created_at < earlier.memory.created_at)
    is_trusted = not earlier.memory.is_curated or later.memory.is_curated or later.by_curator
    return is_claimed and is_trusted and later.memory.current_status == Status.ACTIVE and _share_a_scope(later, earlier)


def _share_a_scope(later: Edge, earlier: Edge) -> bool:
    if later.memory.tags and earlier.memory.tags:
        return not set(later.memory.tags).isdisjoint(earlier.memory.tags)
    return not later.by_limited_writer
