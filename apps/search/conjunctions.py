"""Choosing which memories to score, where too many hold one of a query's terms.

BM25 adds up the logarithms of the terms' rarities. So the best memories are those that hold a rare combination of the
terms: one rare term, or several common ones together. The inverted index finds such combinations quickly.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

#: Each takes its own pass over the posting lists.
_MOST_CONJUNCTIONS = 12
_MOST_TRIED = 100


class Conjunction(NamedTuple):
    """The memories that hold all of some terms, and any of some others. Terms are positions in the query."""

    all_of: tuple[int, ...]
    any_of: tuple[int, ...]


def likeliest_best(frequencies: Sequence[int], corpus_size: int, budget: int) -> list[Conjunction]:
    """The rarest combinations of terms, as many as about `budget` memories are expected to hold."""
    shares = {position: min(count / corpus_size, 1) for position, count in enumerate(frequencies) if count}

    def expected_holders(conjunction: Conjunction) -> float:
        holding_all = corpus_size * math.prod(shares[position] for position in conjunction.all_of)
        return holding_all * sum(shares[position] for position in conjunction.any_of)

    most_share = budget / corpus_size
    while True:
        conjunctions = list(islice(_rarer_than(most_share, shares), _MOST_CONJUNCTIONS))
        if sum(map(expected_holders, conjunctions)) <= budget:
            return conjunctions
        most_share /= 2


def _rarer_than(most_share: float, shares: dict[int, float]) -> Iterator[Conjunction]:
    """The smallest combinations that at most this share of memories holds, those with the fewest terms first."""
    waiting = deque([(tuple[int, ...](), sorted(shares, key=shares.__getitem__))])
    for _ in range(_MOST_TRIED):
        if not waiting:
            return
        all_of, others = waiting.popleft()
        share = math.prod(shares[position] for position in all_of)
        enough = tuple(position for position in others if share * shares[position] <= most_share)
        if enough:
            yield Conjunction(all_of, enough)
        too_common = others[len(enough) :]
        waiting.extend(((*all_of, first), too_common[place + 1 :]) for place, first in enumerate(too_common[:-1]))
