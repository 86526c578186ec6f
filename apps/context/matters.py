"""Gathering each hit with the later memories on the same matter, any of which may have corrected it.

Nothing here can tell whether one did. The reader gets them all, dated and in order.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.conf import settings

from apps.index.vectors import pack_vector
from apps.search.candidates import by_vector
from apps.search.evidence import Evidence, measure
from apps.search.ranking import Ranking
from apps.search.updates import CLEAR_ANSWER

_NEIGHBOURS_LOOKED_UP = 20
#: Added to the closeness of a memory that tells of a change.
_CHANGE_BONUS = 0.15
#: The share of the best relevance from which a hit counts as an answer too.
_NEARLY_BEST = 0.9


@dataclass(frozen=True)
class Reach:
    least_closeness: float
    most: int


#: The agent will act on a clear answer, so a loose link to that is worth its tokens.
_OF_A_CLEAR_NOTE, _OF_ANY_HIT = Reach(0.24, 4), Reach(0.6, 1)


def gather_matters(ranking: Ranking, columns: Sequence[int]) -> dict[str, int]:
    """Memory ids, most needed first, each with the number of its matter."""
    evidence, matters = ranking.evidence, dict[str, int]()
    clear = max(CLEAR_ANSWER, _NEARLY_BEST * ranking.relevance[list(columns)].max(initial=0))
    clear_notes = [each for each in columns if ranking.relevance[each] >= clear and not evidence.is_conversation[each]]
    # The earliest is the one that a correction would speak of.
    earliest = min(clear_notes, key=lambda column: evidence.timestamps[column], default=None)
    told = set(evidence.digests[list(columns)].tolist())
    for number, column in enumerate(columns):
        around = _neighbours(ranking, column) if column == earliest else evidence
        reach = _OF_A_CLEAR_NOTE if column == earliest else _OF_ANY_HIT
        ids = [evidence.ids[column]]
        for later in _later(ranking, column, around, reach):
            if around.ids[later] in (evidence.ids[each] for each in columns) or around.digests[later] not in told:
                ids.append(around.ids[later])
                told.add(around.digests[later])
        matter = min((matters[each] for each in ids if each in matters), default=number)
        for memory_id in ids:
            matters.setdefault(memory_id, matter)
    return matters


def _neighbours(ranking: Ranking, column: int) -> Evidence:
    """The evidence of the memories nearest to a hit. A correction is worded like the hit, and may be no candidate."""
    lookups, evidence = ranking.lookups, ranking.evidence
    if not (lookups.space and evidence.has_vector[column]):
        return evidence
    found = by_vector(lookups.pool, lookups.space, pack_vector(evidence.vectors[column]), _NEIGHBOURS_LOOKED_UP)
    ids = [each.id for each in found]
    return evidence if set(ids) <= set(evidence.ids) else measure(ids, lookups.query, lookups.space)


def _later(ranking: Ranking, column: int, around: Evidence, reach: Reach) -> list[int]:
    """The columns of `around` that are later than a hit and may correct it, likeliest first."""
    own = ranking.evidence
    if not ranking.query.is_understood:
        return []
    closeness = ranking.lookups.above_chance(around.vectors @ own.vectors[column])
    closeness += _CHANGE_BONUS * around.tells_of_change
    is_later = (around.timestamps > own.timestamps[column]) & (around.digests != own.digests[column])
    is_later &= around.has_vector & (around.by_assistant == own.by_assistant[column])
    if (floor := settings.TEAMLORE_CONTEXT_FLOOR) is not None:
        is_later &= around.vectors @ own.vectors[column] >= floor
    likely = np.flatnonzero(is_later & (closeness >= reach.least_closeness)).tolist()
    return sorted(likely, key=lambda each: -closeness[each])[: reach.most]
