"""Putting a correction before the statement that it corrects.

A question matches the outdated statement best, often word for word. Likeness cannot tell a correction from a
look-alike that is also true, so only wording moves a memory up, and the older one stays right behind it.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from apps.providers.embedding import Floats
from apps.search.evidence import Evidence, Flags
from apps.search.intent import asks_about_the_past
from apps.search.lookups import Lookups
from apps.search.query import Query

Sums = NDArray[np.float64]

THRESHOLDS_FILE = Path(__file__).with_name("update_thresholds.json")
#: What was written together, as in a bulk load, does not correct itself.
LEAST_SECONDS_LATER = 60
_LONGEST_CHAIN = 3
#: Just enough to change the order, so that a score still says how well the older statement matched.
_LEAD = 0.001


@dataclass(frozen=True)
class Thresholds:
    """`make fit` tunes these. A closeness is to the older statement, and a share is of that one's relevance."""

    #: Under this relevance the best hit is itself a guess, and so is anything that follows from it.
    clear_answer: float
    restated_closeness: float
    restated_share: float
    message_closeness: float
    message_share: float
    small_talk_closeness: float
    small_talk_share: float
    note_closeness: float


FITTED = Thresholds(**json.loads(THRESHOLDS_FILE.read_text()))


def asks_about_the_present(query: Query) -> bool:
    """Only then does a correction go first. It is found by meaning, so the query must be understood."""
    return query.is_understood and not query.periods and not asks_about_the_past(query.text)


def update_lifts(lookups: Lookups, evidence: Evidence, sums: Sums, count: int, least: Thresholds = FITTED) -> Sums:
    """What to add to each sum, so that updates to the best of the first `count` go before it, latest first."""
    lifts = np.zeros_like(sums)
    first = int(sums[:count].argmax())
    if (best := sums[first]) < least.clear_answer:
        return lifts
    shares = sums / best
    could_update = may_update(evidence, evidence)
    could_update[:, count:] = False
    for step in range(1, _LONGEST_CHAIN + 1):
        closeness = lookups.closeness_of(evidence.vectors @ evidence.vectors[first]) * could_update[first]
        is_restated = (closeness >= least.restated_closeness) & (shares >= least.restated_share)
        is_update = is_restated | (evidence.tells_of_change & _is_on_the_matter(evidence, closeness, shares, least))
        if not is_update.any():
            break
        first = int(np.where(is_update, closeness + shares, -np.inf).argmax())
        lifts[first] = best + step * _LEAD - sums[first]
        if not is_restated[first]:  # Beyond a loose link, the next one may be on another matter.
            break
    return lifts


def may_update(older: Evidence, newer: Evidence) -> Flags:
    """Which of `newer` (columns) could correct each of `older` (rows) at all, whatever they say."""
    is_later = newer.timestamps >= older.timestamps[:, None] + LEAST_SECONDS_LATER
    is_copy = newer.digests == older.digests[:, None]
    is_echo = newer.by_assistant != older.by_assistant[:, None]
    # A passage has the date of its upload, which says nothing about which of two was written first.
    are_passages = newer.is_chunk & older.is_chunk[:, None]
    return np.asarray(is_later & ~is_copy & ~is_echo & ~are_passages)


def _is_on_the_matter(evidence: Evidence, closeness: Floats, shares: Sums, least: Thresholds) -> Flags:
    """A chat keeps to one subject for long, so a message must match the query too. A note need only be the closest.

    People tell each other of new things all the time, so among them that wording is a weak sign.
    """
    to_assistant = (closeness >= least.message_closeness) & (shares >= least.message_share)
    among_people = (closeness >= least.small_talk_closeness) & (shares >= least.small_talk_share)
    as_message = np.where(evidence.by_user | evidence.by_assistant, to_assistant, among_people)
    as_note = closeness >= max(closeness.max(), least.note_closeness)
    return np.where(evidence.is_conversation, as_message, as_note)
