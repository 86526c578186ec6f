"""Putting a correction before the statement that it corrects.

A question matches the outdated statement best, often word for word. Likeness cannot tell a correction from a
look-alike that is also true, so only wording moves a memory up, and the older one stays right behind it.
"""

import numpy as np
from numpy.typing import NDArray

from apps.search.evidence import Evidence

#: Under this relevance the best hit is itself a guess, and so is anything that follows from it.
_CLEAR_ANSWER = 0.5
#: What was written together, as in a bulk load, does not correct itself.
_LEAST_SECONDS_LATER = 60
#: The cosine with the older statement, and the share of its relevance, of one that is repeated with a new value
_RESTATED = 0.9, 0.95
#: and of a message that tells of a change. A note need only be the closest of the later ones.
_CHANGED_IN_A_MESSAGE = 0.4, 0.65
_CHANGED_IN_A_NOTE = 0.3
_LONGEST_CHAIN = 3
_LEAD = 0.001


def update_lifts(evidence: Evidence, sums: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    """What to add to each sum, so that updates to the best of the first `count` go before it, latest first."""
    lifts = np.zeros_like(sums)
    older = int(sums[:count].argmax())
    if (best := sums[older]) < _CLEAR_ANSWER:
        return lifts
    shares = sums / best
    for step in range(1, _LONGEST_CHAIN + 1):
        cosines = evidence.vectors @ evidence.vectors[older]
        is_later = evidence.timestamps >= evidence.timestamps[older] + _LEAST_SECONDS_LATER
        # An assistant that echoes the user corrects nothing, and neither does a copy.
        is_later &= (evidence.by_assistant == evidence.by_assistant[older]) & (
            evidence.digests != evidence.digests[older]
        )
        is_later[count:] = False
        is_restated = is_later & (cosines >= _RESTATED[0]) & (shares >= _RESTATED[1])
        is_update = is_restated | (
            is_later & evidence.tells_of_change & _is_on_the_matter(evidence, cosines * is_later, shares)
        )
        if not is_update.any():
            break
        older = int(np.where(is_update, cosines + shares, -np.inf).argmax())
        lifts[older] = best + step * _LEAD - sums[older]
        if not is_restated[older]:
            break
    return lifts


def _is_on_the_matter(
    evidence: Evidence, cosines: NDArray[np.floating], shares: NDArray[np.float64]
) -> NDArray[np.bool_]:
    as_message = (cosines >= _CHANGED_IN_A_MESSAGE[0]) & (shares >= _CHANGED_IN_A_MESSAGE[1])
    as_note = cosines >= max(cosines.max(), _CHANGED_IN_A_NOTE)
    return np.where(evidence.is_conversation, as_message, as_note)
