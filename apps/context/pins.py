"""The rules that a curator has put into every context."""

from collections import Counter

from django.db.models import Q

from apps.context.markup import cost_of
from apps.core.actor import Actor
from apps.core.projects import TEAM_WIDE
from apps.memories.filters import IN_USE, PINNED, true_at, unhidden, visible
from apps.memories.memory_types import FACTS
from apps.memories.models import Memory

_IS_TRUE = ~FACTS | true_at(None)


def pins_for(reader: Actor, tags: list[str] | None = None) -> list[Memory]:
    """The pins in use, oldest first, so that a new one never pushes an older one out. Untagged pins pass any `tags`."""
    pins = visible(reader).filter(PINNED, IN_USE, _IS_TRUE, unhidden(reader), reader.in_project())
    if tags:
        pins = pins.filter(Q(tags=[]) | Q(tags__overlap=reader.scope.visible_tags(tags)))
    return list(pins.order_by("created_at", "pk"))


def pin_costs(actor: Actor) -> dict[Memory, int]:
    """The tokens that each pin takes of every context."""
    return {memory: cost_of(memory) for memory in pins_for(actor)}


def most_in_one_context(costs: dict[Memory, int]) -> int:
    """The tokens of the team-wide pins, and those of the project and of the end user whose pins take most."""
    by_project, by_end_user = Counter[str](), Counter[str]()
    for memory, cost in costs.items():
        if memory.end_user:
            by_end_user[memory.end_user] += cost
        else:
            by_project[memory.project] += cost
    team_wide = by_project.pop(TEAM_WIDE, 0)
    return team_wide + max(by_project.values(), default=0) + max(by_end_user.values(), default=0)
