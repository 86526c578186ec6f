"""Putting a correction before the statement that it corrects.

A question matches the outdated statement best, often word for word. Likeness cannot tell a correction from a
look-alike that is also true, so only wording moves a memory up, and the older one stays right behind it.
"""

import numpy as np
from numpy.typing import NDArray

from apps.providers.embedding import Floats
from apps.search.evidence import Evidence, Flags
from apps.search.lookups import Lookups

Sums = NDArray[np.float64]

#: Under this relevance the best hit is itself a guess, and so is anything that follows from it.
CLEAR_ANSWER = 0.5
#: What was written together, as in a bulk load, does not correct itself.
_LEAST_SECONDS_LATER = 60
# How close an update is to the older statement, and what share of that one's relevance it has.
_RESTATED_CLOSENESS, _RESTATED_SHARE = 0.89, 0.95
_MESSAGE_CLOSENESS, _MESSAGE_SHARE = 0.38, 0.65
_SMALL_TALK_CLOSENESS, _SMALL_TALK_SHARE = 0.6, 0.9
_NOTE_CLOSENESS = 0.28
_LONGEST_CHAIN = 3
_LEAD = 0.001


def update_lifts(lookups: Lookups, evidence: Evidence, sums: Sums, count: int) -> Sums:
    """What to add to each sum, so that updates to the best of the first `count` go before it, latest first."""
    lifts = np.zeros_like(sums)
    first = int(sums[:count].argmax())
    if (best := sums[first]) < CLEAR_ANSWER:
        return lifts
    shares = sums / best
    for step in range(1, _LONGEST_CHAIN + 1):
        is_later = _may_update(evidence, first)
        is_later[count:] = False
        closeness = lookups.above_chance(evidence.vectors @ evidence.vectors[first]) * is_later
        is_restated = (closeness >= _RESTATED_CLOSENESS) & (shares >= _RESTATED_SHARE)
        is_update = is_restated | (evidence.tells_of_change & _is_on_the_matter(evidence, closeness, shares))
        if not is_update.any():
            break
        first = int(np.where(is_update, closeness + shares, -np.inf).argmax())
        lifts[first] = best + step * _LEAD - sums[first]
        if not is_restated[first]:  # Beyond a loose link, the next one may be on another matter.
            break
    return lifts


def _may_update(evidence: Evidence, older: int) -> Flags:
    is_later = evidence.timestamps >= evidence.timestamps[older] + _LEAST_SECONDS_LATER
    is_copy = evidence.digests == evidence.digests[older]
    is_echo = evidence.by_assistant != evidence.by_assistant[older]
    return np.asarray(is_later & ~is_copy & ~is_echo)


def _is_on_the_matter(evidence: Evidence, closeness: Floats, shares: Sums) -> Flags:
    """A chat keeps to one subject for long, so a message must match the query too. A note need only be the closest.

    People tell each other of new things all the time, so among them that wording is a weak sign.
    """
    to_assistant = (closeness >= _MESSAGE_CLOSENESS) & (shares >= _MESSAGE_SHARE)
    among_people = (closeness >= _SMALL_TALK_CLOSENESS) & (shares >= _SMALL_TALK_SHARE)
    as_message = np.where(evidence.by_user | evidence.by_assistant, to_assistant, among_people)
    as_note = closeness >= max(closeness.max(), _NOTE_CLOSENESS)
    return np.where(evidence.is_conversation, as_message, as_note)
