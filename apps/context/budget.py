"""Sharing a budget of tokens, so that a long memory neither takes it all nor is left out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

#: In tokens. An excerpt usually gets two or three sentences, and more only from what is left over.
_SHORTEST_EXCERPT, _USUAL_EXCERPT, _LONGEST_EXCERPT = 25, 65, 350
#: The best hit may take this share of the room before any other is served.
_SHARE_OF_THE_BEST = 0.2


@dataclass(frozen=True)
class Want:
    """What an entry costs, in tokens."""

    frame: int
    whole: int
    excerpt_marks: int


def share_out(wants: Mapping[T, Want], room: int) -> dict[T, int]:
    """Grant tokens for each entry's text, in the order of `wants`. Less than its whole means an excerpt, with marks."""
    granted: dict[T, int] = {}
    for key, want in wants.items():
        passage = _USUAL_EXCERPT if granted else max(_USUAL_EXCERPT, int(_SHARE_OF_THE_BEST * room))
        tokens = min(want.whole, want.excerpt_marks + min(passage, _LONGEST_EXCERPT), room - want.frame)
        if tokens == want.whole or tokens >= want.excerpt_marks + _SHORTEST_EXCERPT:
            granted[key] = tokens
            room -= want.frame + tokens
    for key, tokens in granted.items():
        want = wants[key]
        longest = want.whole if want.whole - tokens <= room else want.excerpt_marks + _LONGEST_EXCERPT
        granted[key] = min(longest, tokens + room)
        room -= granted[key] - tokens
    return granted
