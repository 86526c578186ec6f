"""Sharing out a budget of tokens. The budget is a ceiling: what nothing needs stays unspent."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from apps.context.markup import EXCERPT_TOKENS

T = TypeVar("T")

#: In tokens. An excerpt gets two or three sentences at first, and more only from what the other entries leave.
_SHORTEST_EXCERPT = 25
_USUAL_EXCERPT = 65
_LONGEST_EXCERPT = 350


@dataclass(frozen=True)
class Cost:
    """What an entry takes, in tokens."""

    markup: int
    text: int
    #: The elements around it, such as its section. The first entry in each element is charged for its markup.
    wrappers: Mapping[Hashable, int] = field(default_factory=dict)
    may_be_cut: bool = True
    #: It starts as an excerpt, and is whole only if the others leave room for that.
    is_doubtful: bool = False
    #: If one of these entries is before it and found no room, it is left out too.
    needs: Collection[Hashable] = ()


def share_out(costs: Mapping[T, Cost], room: int) -> tuple[dict[T, int], int]:
    """The tokens that each entry gets for its text, and the room that is left.

    Entries are served in order, and each is whole if it fits. One that gets less than its text takes is an excerpt.
    """
    granted: dict[T, int] = {}
    paid_for: set[Hashable] = set()
    left_out: set[Hashable] = set()
    for key, cost in costs.items():
        markup = cost.markup + sum(tokens for wrapper, tokens in cost.wrappers.items() if wrapper not in paid_for)
        available = room - markup if left_out.isdisjoint(cost.needs) else 0
        usual_excerpt = EXCERPT_TOKENS + _USUAL_EXCERPT
        if cost.text <= (min(available, usual_excerpt) if cost.is_doubtful else available):
            granted[key] = cost.text
        elif cost.may_be_cut and available >= EXCERPT_TOKENS + _SHORTEST_EXCERPT:
            granted[key] = min(available, usual_excerpt)
        else:
            left_out.add(key)
            continue
        room -= markup + granted[key]
        paid_for.update(cost.wrappers)
    for key, tokens in granted.items():
        whole = costs[key].text
        granted[key] = whole if whole <= tokens + room else min(tokens + room, EXCERPT_TOKENS + _LONGEST_EXCERPT)
        room -= granted[key] - tokens
    return granted, room
