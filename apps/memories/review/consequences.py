"""What promoting a memory would do to others. A reviewer is shown this, and the decision does exactly this."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from apps.core.actor import Actor
from apps.core.prefetching import grouped, prefetch_together, prefetched
from apps.memories.memory_types import MemoryTypes
from apps.memories.models import Memory, Status
from apps.memories.writing import hooks


@dataclass(frozen=True)
class Handover:
    """What an older memory has and its replacement lacks. Agents would lose these unless they are handed over."""

    older: Memory
    tags: list[str]
    has_pin: bool
    paths: list[str]
    #: The older memory is told in every project, and the newer one belongs to one.
    is_team_wide: bool
    #: The newer memory expires first, and then neither would be found.
    lasts_longer: bool
    #: A pin without tags is in every context, and one with tags only in those that ask for none or for one of them.
    loses_reach: bool

    def __bool__(self) -> bool:
        return bool(self.tags or self.has_pin or self.paths or self.is_team_wide or self.lasts_longer)


def handover_of(actor: Actor, older: Memory, newer: Memory) -> Handover:
    tags = [tag for tag in actor.tags_of(older) if tag not in newer.tags]
    return Handover(
        older,
        tags,
        has_pin=older.is_pinned and not newer.is_pinned,
        paths=[pattern for pattern in older.paths if pattern not in newer.paths],
        is_team_wide=bool(newer.project) and not older.project,
        lasts_longer=older.outlasts(newer),
        loses_reach=older.is_pinned and not older.tags and bool(newer.tags),
    )


def handover_at_promotion(actor: Actor, memory: Memory) -> Handover | None:
    """The handover from the memory that this one supersedes. An exclusive fact that only ends another gets none."""
    older = next((each for each in endings_of(actor, memory) if each.pk == memory.supersedes_id), None)
    return handover_of(actor, older, memory) if older else None


def may_be_replaced(older: Memory, newer: Memory) -> bool:
    """False where more than a text would be lost: a key, an edge of the graph, a message or part of a document."""
    is_lost_edge = older.type == MemoryTypes.FACT and newer.type != MemoryTypes.FACT
    return not (older.key or is_lost_edge or older.type in (MemoryTypes.MESSAGE, MemoryTypes.CHUNK))


def endings_of(actor: Actor, memory: Memory) -> list[Memory]:
    ended = prefetched(memory, "endings", _endings).get(memory.pk, [])
    return [each for each in ended if actor.reaching_end_users().scope.admits(each)]


def _endings(memories: Sequence[Memory]) -> dict[UUID, list[Memory]]:
    waiting = [memory for memory in memories if not memory.is_in_force]
    pairs = [(memory.pk, memory.supersedes_id) for memory in waiting if memory.supersedes_id]
    for ended_by in hooks.ended_by_promotion:
        pairs += ended_by(waiting)
    in_use = Memory.objects.filter(pk__in=[older for _, older in pairs], status=Status.ACTIVE)
    by_id = {memory.pk: memory for memory in prefetch_together(list(in_use))}
    return grouped((newer, by_id[older]) for newer, older in dict.fromkeys(pairs) if older in by_id)
