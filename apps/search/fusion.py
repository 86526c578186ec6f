"""Choosing a shortlist from the candidate lookups' own scores, before anything more is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from apps.search.candidates import Found
from apps.search.pools import Pool

# This only picks the shortlist, so round weights do. A cosine has a weight of 1.
_KEYWORD_WEIGHT = 0.35
#: A memory that a lookup did not reach is taken to score this share of the last one that it did.
_UNSEEN_SHARE = 0.8


@dataclass
class Lookup:
    """One pool's candidates."""

    pool: Pool
    wanted: int
    #: What being in this pool is worth.
    bonus: float = 0
    by_keywords: Found = field(default_factory=dict)
    by_vector: Found = field(default_factory=dict)


def fuse(lookups: Sequence[Lookup]) -> list[str]:
    """Every candidate, best first. The first lookup is that of the whole pool."""
    whole = lookups[0]
    cosines: Found = {}
    keywords: Found = {}
    scores: Found = {}
    for lookup in lookups:
        cosines |= lookup.by_vector
        keywords |= lookup.by_keywords
        for memory_id in lookup.by_keywords | lookup.by_vector:
            scores[memory_id] = scores.get(memory_id, 0) + lookup.bonus

    unseen_cosine = _UNSEEN_SHARE * min(whole.by_vector.values(), default=0)
    is_cut_short = len(whole.by_keywords) == whole.wanted
    unseen_keywords = _UNSEEN_SHARE * min(whole.by_keywords.values()) if is_cut_short else 0
    keyword_weight = _KEYWORD_WEIGHT / max(keywords.values(), default=1)
    for memory_id in scores:
        scores[memory_id] += cosines.get(memory_id, unseen_cosine)
        scores[memory_id] += keyword_weight * keywords.get(memory_id, unseen_keywords)
    return sorted(scores, key=lambda memory_id: (scores[memory_id], memory_id), reverse=True)
