"""What each part of the model reads.

A signal stays here only if it helps on data that the fit has not seen: on a whole set that is left out or, where one
set alone can teach it, on the teams of that set that are left out.
"""

import numpy as np
from numpy.typing import NDArray

from apps.context.history import History
from apps.context.model import Signals
from apps.context.shortlist import Match, Shortlist, blend
from apps.search.evidence import Evidence, Flags
from apps.search.intent import asks_for_help
from apps.search.lookups import Lookups
from apps.search.signals import LONG

#: A lead in relevance of this much makes a hit e times as likely as another, before anything else is counted.
_TEMPERATURE = 0.06
#: The hit at this rank is taken to be irrelevant, and so gives a baseline for the best one.
_PLACE_OF_THE_BACKGROUND = 15
_LEADING_HITS = 3
_SMALLEST_POOL = 10
_TERMS_OF_A_SHORT_NOTE = 4
#: A routine message that matches the task well lowers the rest of a history by at most this much.
_LEAST_LOG_SHARE_IN_A_HISTORY = -5


def answerable_signals(hits: Shortlist, *, for_end_user: bool) -> Signals:
    """The task and its turns are measured apart, so that turns on another subject take nothing from a good answer."""
    of_task = _of_best_hits(hits, hits.by_task)
    of_turns = _of_best_hits(hits, hits.by_turns) if hits.share_of_turns else of_task
    if not hits.is_follow_up:  # A good match with the recent turns may at most double the task's own closeness.
        of_turns = of_turns | {"closeness": min(of_turns["closeness"], 2 * of_task["closeness"])}
    return {
        **blend(of_task, of_turns, hits.share_of_turns),
        "few_hits": len(hits.ids) <= _PLACE_OF_THE_BACKGROUND,
        # A customer writes about the business and in everyday words, so a loose match is more often the answer.
        "for_end_user": for_end_user,
    }


def _of_best_hits(hits: Shortlist, match: Match) -> dict[str, float]:
    """Where the best hit could not be compared by meaning, its words are judged by weights of their own."""
    by_words_alone = float(match["by_words_alone"][match["relevance"].argmax()])
    return {
        **{name: (1 - by_words_alone) * value for name, value in _by_meaning(hits, match).items()},
        **{name: by_words_alone * value for name, value in _by_words(hits, match).items()},
        "by_words_alone": by_words_alone,
        "shares_an_identifier": match["shares_an_identifier"].max(),
    }


def _by_meaning(hits: Shortlist, match: Match) -> dict[str, float]:
    evidence = hits.evidence
    is_rule, is_conversation = applies_as_a_rule(hits), evidence.is_conversation[0]
    return {
        "lead": _lead(match) if len(hits.ids) > _PLACE_OF_THE_BACKGROUND else 0,
        "closeness": match["rare_word_closeness"].max(),
        "known_words_held": match["known_words_held"].max(),
        "sentence_match": match["sentence_match"].max(),
        "passage": evidence.is_chunk[0],
        "terms": match["terms"][0],
        "rule_closeness": (is_rule * match["closeness"]).max(),
        "rule_shares_a_word": (is_rule * ~evidence.is_conversation * match["shares_a_word"])[:_LEADING_HITS].max(),
        "conversation": is_conversation,
        # A long text has more to match by chance.
        "length": 0 if is_conversation else np.log(evidence.lengths[:10].clip(_TERMS_OF_A_SHORT_NOTE, LONG)).mean(),
    }


def _by_words(hits: Shortlist, match: Match) -> dict[str, float]:
    lookups = hits.leading.lookups
    return {
        "lead_by_words": _lead(match),
        "words_held": match["word_match"].max(),
        "terms_by_words": match["terms"][0],
        "pool_size": np.log(max(lookups.size_of(lookups.pool), _SMALLEST_POOL)),
        # A language that the model does not know has no stop words or stems here either, so fewer terms match.
        "unknown_language": hits.evidence.has_vector[0],
    }


def _lead(match: Match) -> float:
    """How far the best hit stands out from one that is there by chance."""
    relevance = np.sort(match["relevance"])[::-1]
    background = relevance[_PLACE_OF_THE_BACKGROUND] if len(relevance) > _PLACE_OF_THE_BACKGROUND else 0
    return float(np.log(max(relevance[0] - background, _TEMPERATURE / 2)))


def needed_signals(hits: Shortlist) -> Signals:
    match, evidence = hits.match, hits.evidence
    standing = _standing(hits)
    is_rule, is_someones_own = applies_as_a_rule(hits), evidence.is_personal | evidence.by_user
    is_team_rule = is_rule & ~is_someones_own
    return {
        **standing,
        "keywords": match["keywords"],
        "by_words_alone": match["by_words_alone"],
        "passage": evidence.is_chunk,
        "conversation": evidence.is_conversation,
        "conversation_share": evidence.is_conversation * standing["share"],
        "preference": is_rule & is_someones_own,
        "rule_shares_a_word": is_team_rule * match["shares_a_word"],
        "rule_place": is_team_rule * standing["place"],
    }


def history_signals(hits: Shortlist, history: History) -> Signals:
    """The more of a history is routine, the less a match with the task says, and the more being unusual does."""
    standing, routine = _standing(hits), history.share_of_routine
    unrepeated = np.log1p([history.unrepeated_terms.get(id, 0) for id in hits.ids])
    return {
        **standing,
        "share": standing["share"].clip(_LEAST_LOG_SHARE_IN_A_HISTORY),
        "routine": routine,
        "routine_place": routine * standing["place"],
        "routine_unrepeated": routine * unrepeated,
    }


def _standing(hits: Shortlist) -> Match:
    """Signals that compare each hit with the other hits."""
    shares, vectors = log_shares(hits.match["relevance"]), hits.evidence.vectors
    like_the_best = hits.leading.lookups.closeness_of(vectors @ (np.exp(shares) @ vectors))
    return {
        "share": shares,
        "place": np.log1p(np.arange(len(shares))),
        "like_the_best": (1 - hits.match["by_words_alone"]) * like_the_best,
    }


def update_signals(older: Evidence, newer: Evidence, lookups: Lookups) -> Signals:
    """Each value has a row for each of `older` and a column for each of `newer`."""
    has_author = np.array(newer.authors) != ""
    return {
        "closeness": lookups.closeness_of(older.vectors @ newer.vectors.T),
        "tells_of_change": newer.tells_of_change,
        "asks": newer.holds_question,
        # A customer changes a fact in words that share little with the old ones.
        "of_end_user": lookups.pool.is_private,
        # A note is written down on purpose, so one that is close to an older one is more often its correction.
        "note": ~newer.is_conversation,
        # People tell each other of new things all the time, and seldom to correct themselves.
        "among_people": newer.is_conversation & has_author & ~newer.by_user & ~newer.by_assistant,
    }


def applies_as_a_rule(hits: Shortlist) -> Flags:
    """A standing rule or preference bears on a request for help, though it may share no word with it."""
    evidence = hits.evidence
    return evidence.sets_a_rule & ~evidence.is_chunk & ~evidence.by_assistant & asks_for_help(hits.leading.query.text)


def log_shares(relevance: NDArray[np.float64]) -> NDArray[np.float64]:
    """The logarithm of each hit's share in a softmax: near 0 for a clear winner, and low where many are alike."""
    return np.asarray(relevance / _TEMPERATURE - np.logaddexp.reduce(relevance / _TEMPERATURE))
