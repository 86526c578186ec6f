"""What promoting a memory would end, which a reviewer must see first."""

from collections.abc import Sequence
from uuid import UUID

from apps.core.actor import Actor
from apps.core.peers import as_peers, grouped, load_with_peers
from apps.memories.models import Memory, Status
from apps.memories.writing import followers


def endings_of(actor: Actor, memory: Memory) -> list[Memory]:
    ended = load_with_peers(memory, "endings", _endings).get(memory.pk, [])
    return [each for each in ended if actor.reaching_end_users().scope.admits(each)]


def _endings(memories: Sequence[Memory]) -> dict[UUID, list[Memory]]:
    waiting = [memory for memory in memories if not memory.is_in_force]
    pairs = [(memory.pk, memory.supersedes_id) for memory in waiting if memory.supersedes_id]
    for ended_by in followers.ended_by_promotion:
        pairs += ended_by(waiting)
    in_use = Memory.objects.filter(pk__in=[older for _, older in pairs], status=Status.ACTIVE)
    by_id = {memory.pk: memory for memory in as_peers(list(in_use))}
    return grouped((newer, by_id[older]) for newer, older in dict.fromkeys(pairs) if older in by_id)
