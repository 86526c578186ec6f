"""Each hit's chance of being needed, and which later statements may update it."""

from dataclasses import dataclass

import numpy as np
from django.conf import settings

from apps.context import signals
from apps.context.history import History
from apps.context.model import Chances, ContextModel
from apps.context.shortlist import Shortlist
from apps.search.evidence import Evidence, Flags
from apps.search.signals import occurred_within
from apps.search.updates import may_update

#: The default threshold. It is low because a missing entry costs an agent more than a needless one.
DEFAULT_THRESHOLD = 0.05
#: From this chance on, a later statement is always told with the earlier one, and labelled as a possible update.
_LIKELY_UPDATE = 0.12
#: An application often stores a message before it asks for that message's context.
_CLOSENESS_OF_THE_SAME_TEXT = 0.98
#: An end user is told loose matches for nearly any task, so their being told says little. On the support set, this
#: notices two thirds of the questions that nothing answers, and takes a fifth of the others for unanswered.
_CLOSENESS_OF_AN_ANSWER = 0.25


@dataclass(frozen=True)
class Update:
    older_id: str
    newer_id: str
    #: The chance that the newer statement is needed because the older one is.
    chance: float
    is_likely: bool


def chances_of(hits: Shortlist, model: ContextModel, *, for_end_user: bool) -> Chances:
    evidence, query = hits.evidence, hits.leading.query
    chances = model.needed.chances(signals.needed_signals(hits))
    floor = settings.TEAMLORE_CONTEXT_FLOOR
    if floor is None or not evidence.has_vector.any():
        chances = chances * model.answerable.chances(signals.answerable_signals(hits, for_end_user=for_end_user))
    # A hit with no vector to compare and no shared word is ruled out. A reply may share words through its thread.
    is_blind = (hits.match["by_words_alone"] == 1) & (hits.match["shares_a_word"] == 0) & ~evidence.is_conversation
    chances = np.where(is_blind, 0, chances)
    if query.names_only_a_time:
        chances = np.where(occurred_within(query.periods, evidence), 1, chances)
    return chances


def chances_in_history(hits: Shortlist, history: History, by_task: Chances, model: ContextModel) -> Chances:
    """What an end user has said may be needed though it does not match the task. Their documents are like any other."""
    return np.where(hits.evidence.is_chunk, by_task, model.history.chances(signals.history_signals(hits, history)))


def may_answer(hits: Shortlist, history: History | None, *, for_end_user: bool) -> Flags:
    """Which hits count as an answer if they are told. This decides what Insights shows, and never what is told."""
    evidence, match = hits.evidence, hits.match
    is_the_task = match["closeness"] >= _CLOSENESS_OF_THE_SAME_TEXT
    # An end user's earlier question matches their task well, as does a reply that nobody could help. Neither is an
    # answer.
    is_talk = bool(history) & (evidence.holds_question | evidence.by_assistant)
    is_near = np.where(match["by_words_alone"], match["shares_a_word"], match["closeness"] >= _CLOSENESS_OF_AN_ANSWER)
    return np.asarray(
        ~(evidence.is_conversation & (is_the_task | is_talk)) & (is_near.astype(bool) | (not for_end_user))
    )


def under_the_floor(hits: Shortlist) -> Flags:
    """The hits that the operator's TEAMLORE_CONTEXT_FLOOR rules out. One with no vector has no cosine to judge by."""
    floor = settings.TEAMLORE_CONTEXT_FLOOR
    return hits.evidence.has_vector & (floor is not None and hits.match["cosine"] < floor)


def updates_to(
    hits: Shortlist, columns: list[int], chances: Chances, among: Evidence, model: ContextModel
) -> list[Update]:
    """The statements `among` that may update the hits in `columns`. Nothing here can tell whether one really does."""
    lookups, older = hits.leading.lookups, hits.evidence.of_columns(columns)
    if not lookups.query.is_understood:
        return []
    is_possible = may_update(older, among) & older.has_vector[:, None] & among.has_vector
    if (floor := settings.TEAMLORE_CONTEXT_FLOOR) is not None:
        is_possible &= older.vectors @ among.vectors.T >= floor
    of_update = is_possible * model.update.chances(signals.update_signals(older, among, lookups))
    is_likely = of_update >= _LIKELY_UPDATE
    is_likeliest = is_likely & (of_update == of_update.max(axis=1, keepdims=True))
    needed = np.where(is_likeliest, 1, of_update) * chances[columns, None]
    return [
        Update(older.ids[row], among.ids[column], float(needed[row, column]), bool(is_likely[row, column]))
        for row, column in np.argwhere(is_possible & (is_likely | (needed >= DEFAULT_THRESHOLD))).tolist()
    ]
