"""Merging the rankings for a task and its recent turns into one list of hits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from apps.context.conversation import refers_back
from apps.context.gathering import Gathered
from apps.context.model import Regression, Signals
from apps.index.terms import is_identifier
from apps.search.evidence import Evidence
from apps.search.ranking import CURATED_BOOST, Ranking
from apps.search.signals import LONG, VERY_LONG

#: A task's length counts as a signal only up to this many terms.
_TERMS_OF_A_FULL_TASK = 15

#: Measures of how well each hit matches, by name.
Match = dict[str, Any]


@dataclass(frozen=True)
class Shortlist:
    """Hits, best first. Each text is there once, except in a history that is told whole."""

    evidence: Evidence
    by_task: Match
    by_turns: Match
    #: The chance that the task is a follow-up to the recent turns.
    share_of_turns: float
    #: The ranking that counts most: the task's, or that of the recent turns for a follow-up.
    leading: Ranking

    @property
    def ids(self) -> Sequence[str]:
        return self.evidence.ids

    @property
    def is_follow_up(self) -> bool:
        return _is_most(self.share_of_turns)

    @cached_property
    def match(self) -> Match:
        return blend(self.by_task, self.by_turns, self.share_of_turns)


def shortlist_of(gathered: Gathered, follow_up: Regression) -> Shortlist:
    """Blend each hit's match with the task and with the recent turns, by the chance that the task is a follow-up."""
    share_of_turns = _share_of_turns(gathered, follow_up)
    matches = [_match(ranking) for ranking in gathered.rankings]
    by_task, by_turns = matches[0], matches[-1]

    leading = gathered.rankings[-1 if _is_most(share_of_turns) else 0]
    scores = blend(by_task, by_turns, share_of_turns)["relevance"] + CURATED_BOOST * leading.evidence.is_curated
    columns = leading.in_order_of(scores, with_copies=bool(gathered.history))
    if gathered.history and not gathered.history.fits_the_budget:
        columns = _without_earlier_copies(columns, leading.evidence)
    by_task, by_turns = ({name: values[columns] for name, values in each.items()} for each in (by_task, by_turns))
    return Shortlist(leading.evidence.of_columns(columns), by_task, by_turns, share_of_turns, leading)


def blend(by_task: Match, by_turns: Match, share_of_turns: float) -> Match:
    return {name: (1 - share_of_turns) * by_task[name] + share_of_turns * by_turns[name] for name in by_task}


def _is_most(share: float) -> bool:
    return share > 1 - share


def follow_up_signals(by_task: Ranking, by_turns: Ranking) -> Signals:
    task, turns = by_task.query.embedded(), by_turns.query.embedded()
    return {
        "refers_back": refers_back(by_task.query.text),
        "terms": np.log1p(len(by_task.query.terms.words)),
        "same_subject": by_task.lookups.closeness_of(task.vector @ turns.vector) if task and turns else 0,
        "best_relevance": by_task.relevance.max(),
    }


def _share_of_turns(gathered: Gathered, follow_up: Regression) -> float:
    if not gathered.by_turns:
        return 0
    if not gathered.by_task:
        return 1
    return float(follow_up.chances(follow_up_signals(gathered.by_task, gathered.by_turns)))


def _without_earlier_copies(columns: list[int], evidence: Evidence) -> list[int]:
    """Of "Thursdays", "Saturdays" and "Thursdays" again, the last must stay, or the history would end on Saturdays."""
    in_time = sorted(columns, key=lambda column: evidence.timestamps[column])
    latest = set({evidence.digests[column]: column for column in in_time}.values())
    return [column for column in columns if column in latest]


def _match(ranking: Ranking) -> Match:
    query, evidence = ranking.query, ranking.evidence
    is_compared = evidence.has_vector & query.is_understood
    is_held = evidence.term_counts > 0
    is_known = np.array(query.terms.frequencies) > 0
    identifiers = np.array([is_identifier(term) for term in query.terms.words], bool)
    # One sentence of a long note may be the answer. The note's vector hardly shows that, but its words do.
    is_long_note = (evidence.lengths > LONG) & ~evidence.is_conversation & ~evidence.is_chunk
    of_a_sentence = is_long_note * ranking.signal("word_match")
    by_rare_words = is_compared * ranking.lookups.closeness_of(ranking.signal("rare_word_similarity"))
    return {
        "relevance": np.maximum(ranking.relevance, of_a_sentence * (evidence.lengths > VERY_LONG)),
        "cosine": evidence.similarity,
        "closeness": is_compared * ranking.lookups.closeness_of(evidence.similarity),
        "rare_word_closeness": by_rare_words,
        "sentence_match": of_a_sentence,
        "word_match": ranking.signal("word_match"),
        "keywords": np.log1p(query.terms.bm25(evidence.term_counts, evidence.lengths)),
        "known_words_held": query.terms.weights @ is_held / (query.terms.weights @ is_known or 1),
        "shares_a_word": is_held.any(axis=0),
        "shares_an_identifier": is_held[identifiers].any(axis=0),
        "by_words_alone": ~is_compared,
        "terms": np.full(len(evidence.ids), np.log1p(min(len(query.terms.words), _TERMS_OF_A_FULL_TASK))),
    }
