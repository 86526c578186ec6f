"""Choosing a shortlist from the candidate lookups' own scores, before anything more is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from apps.search.candidates import Candidate, Effort, Found
from apps.search.intent import asks_for_help
from apps.search.pools import Pool
from apps.search.query import Query
from apps.search.signals import excess_length

# These only pick the shortlist, so they are round figures near what ranking's fitted weights come to.
#: The best BM25 score's weight, where a cosine's is 1.
_KEYWORD_WEIGHT = 0.35
#: A long text matches much by chance.
_EXCESS_LENGTH_WEIGHT = -0.4
#: A rule bears on a request for help that it does not resemble.
_RULE_WEIGHT = 0.15
#: A memory that a lookup did not reach scores less than the last one that it did, but seldom much less.
_UNSEEN_SHARE = 0.8


@dataclass
class Lookup:
    """One pool's candidates."""

    pool: Pool
    wanted: int
    #: What being in this pool is worth.
    bonus: float = 0
    effort: Effort = Effort.USUAL
    by_keywords: Found = field(default_factory=list)
    by_vector: Found = field(default_factory=list)

    @property
    def found(self) -> dict[str, Candidate]:
        return {each.id: each for each in self.by_keywords + self.by_vector}


def fuse(query: Query, lookups: Sequence[Lookup]) -> Found:
    """Every candidate, best first. The first lookup is that of the whole pool."""
    whole, favours_rules = lookups[0], asks_for_help(query.text)
    cosines = {each.id: each.score for lookup in lookups for each in lookup.by_vector}
    keywords = {each.id: each.score for lookup in lookups for each in lookup.by_keywords}
    unseen_cosine = _UNSEEN_SHARE * whole.by_vector[-1].score if whole.by_vector else 0
    unseen_keywords = _UNSEEN_SHARE * whole.by_keywords[-1].score if len(whole.by_keywords) == whole.wanted else 0
    keyword_weight = _KEYWORD_WEIGHT / (max(keywords.values(), default=0) or 1)

    found = {each.id: each for lookup in lookups for each in lookup.found.values()}
    excess = excess_length(np.array([each.length for each in found.values()])).tolist()
    scores = {
        each.id: query.is_understood * cosines.get(each.id, unseen_cosine)
        + keyword_weight * keywords.get(each.id, unseen_keywords)
        + _EXCESS_LENGTH_WEIGHT * too_long
        + _RULE_WEIGHT * (favours_rules and each.sets_a_rule)
        for each, too_long in zip(found.values(), excess, strict=True)
    }
    for lookup in lookups[1:]:
        for memory_id in lookup.found:
            scores[memory_id] += lookup.bonus
    return sorted(found.values(), key=lambda each: (scores[each.id], each.id), reverse=True)


def first_texts(found: Found, count: int) -> list[str]:
    """The ids of that many different texts. Copies come along, since a date or an author may tell them apart."""
    digests = set(list(dict.fromkeys(each.digest for each in found))[:count])
    return [each.id for each in found if each.digest in digests]
