"""Which hits bear on a task. Search always has a best hit; context must be able to say nothing."""

import math

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from apps.index.terms import is_identifier
from apps.memories.models import Memory
from apps.search.evidence import Flags
from apps.search.hits import load_memories
from apps.search.ranking import CURATED_BOOST, Ranking
from apps.search.signals import LONG, occurred_within, term_coverage

#: The share of the task's terms that makes a match on words alone, with and without a vector to say otherwise.
_CONVINCING_COVERAGE, _COVERAGE_WITHOUT_VECTOR = 0.6, 0.25
#: In a language whose stop words and endings are not known, few terms match. A long and rare one is enough.
_TELLING_LETTERS, _TELLING_WEIGHT, _FOREIGN_COVERAGE = 5, 3, 0.12
#: How close the best of 100 unrelated memories comes to a short question by chance. That rises with the number
#: of memories, and the bar is lower for a long task, which dilutes any one subject.
_BAR, _PER_TENFOLD_MEMORIES, _PER_TENFOLD_TERMS = 0.245, 0.035, -0.12
_USUAL_MEMORIES, _USUAL_TERMS, _MOST_TERMS = 100, 5, 15
#: What a rule or a preference gains, since a task that it applies to is seldom about it.
_RULE_BONUS = 0.03
#: A task shares few words with the notes that it needs, so their meaning counts for more than in a search.
_MEANING_SHARE = 0.5
#: Among the many words of a passage, some match by chance.
_PASSAGE_SHARE = 0.8
#: The share of the best one's worth that others need. Under a floor, a reply needs more, as it leans on a question.
_WEAKEST_KEPT, _WEAKEST_REPLY_KEPT = 0.47, 0.8
#: A note that is worth less than this is a guess, and only the best few guesses are told.
_SURE, _ENTRIES_PER_GUESS, _FEWEST_GUESSES = 0.45, 3.5, 3


def relevant_memories(ranking: Ranking | None, most: int) -> list[Memory]:
    return load_memories(ranking.ids_of(relevant_columns(ranking, most))) if ranking else []


def relevant_columns(ranking: Ranking, most: int) -> list[int]:
    """The columns of up to `most` hits that bear on the task, best first, and each text once."""
    columns, evidence = ranking.best_first(), ranking.evidence
    is_exact, is_on_topic = _shares_an_identifier(ranking), _is_on_topic(ranking)
    if not (is_exact | is_on_topic)[columns].any():
        return []
    is_note = ~evidence.is_conversation & _is_comparable(ranking)
    worth = np.where(is_note, _worth_as_a_note(ranking), ranking.relevance).clip(0)
    is_kept = worth >= _WEAKEST_KEPT * worth[columns].max()
    is_kept |= (evidence.lengths > LONG) & (term_coverage(ranking.query, evidence) >= _CONVINCING_COVERAGE)
    if settings.TEAMLORE_CONTEXT_FLOOR is not None or ranking.query.names_only_a_time:
        is_kept &= is_on_topic | _is_reply_to(ranking, is_on_topic)

    order = worth + CURATED_BOOST * evidence.is_curated
    kept = sorted((column for column in columns if is_kept[column] or is_exact[column]), key=lambda each: -order[each])
    is_guess = is_note & ~is_exact & (worth < _SURE)
    guesses = max(_FEWEST_GUESSES, round(most / _ENTRIES_PER_GUESS))
    return [column for place, column in enumerate(kept[:most]) if place < guesses or not is_guess[column]]


def _worth_as_a_note(ranking: Ranking) -> NDArray[np.floating]:
    evidence = ranking.evidence
    worth = (1 - _MEANING_SHARE) * ranking.relevance + _MEANING_SHARE * _closeness(ranking)
    # Only a passage of a long text will be told, so the rest of it does not count against it.
    of_best_passage = ranking.scoring.values_of("word_match") * (evidence.lengths > LONG)
    return np.asarray(np.maximum(worth, _PASSAGE_SHARE * of_best_passage) + _RULE_BONUS * evidence.sets_a_rule)


def _is_on_topic(ranking: Ranking) -> Flags:
    query, evidence = ranking.query, ranking.evidence
    coverage = term_coverage(query, evidence)
    if query.names_only_a_time:
        return occurred_within(query.periods, evidence) | (coverage >= _CONVINCING_COVERAGE)
    if query.embedded() and not query.is_understood and settings.TEAMLORE_CONTEXT_FLOOR is None:
        return (coverage >= _FOREIGN_COVERAGE) | _shares_a_telling_word(ranking)
    if settings.TEAMLORE_CONTEXT_FLOOR is None:
        is_close = _closeness(ranking) + _RULE_BONUS * evidence.sets_a_rule >= _least_closeness_on_topic(ranking)
    else:
        is_close = evidence.similarity >= settings.TEAMLORE_CONTEXT_FLOOR
    with_vector = is_close | (coverage >= _CONVINCING_COVERAGE)
    return np.where(evidence.has_vector, with_vector, coverage >= _COVERAGE_WITHOUT_VECTOR)


def _shares_a_telling_word(ranking: Ranking) -> Flags:
    terms = ranking.query.terms
    rows = np.array([len(word) >= _TELLING_LETTERS for word in terms.words], bool) & (terms.weights >= _TELLING_WEIGHT)
    return np.asarray(ranking.evidence.term_counts[rows].any(axis=0))


def _least_closeness_on_topic(ranking: Ranking) -> float:
    terms, lookups = ranking.query.terms, ranking.lookups
    memories = max(lookups.size_of(lookups.pool), _USUAL_MEMORIES)
    length = min(max(len(terms.words), _USUAL_TERMS), _MOST_TERMS)
    for_size = _PER_TENFOLD_MEMORIES * math.log10(memories / _USUAL_MEMORIES)
    return _BAR + for_size + _PER_TENFOLD_TERMS * math.log10(length / _USUAL_TERMS)


def _closeness(ranking: Ranking) -> NDArray[np.floating]:
    return ranking.lookups.above_chance(ranking.evidence.similarity)


def _is_comparable(ranking: Ranking) -> Flags:
    return ranking.evidence.has_vector & ranking.query.is_understood


def _shares_an_identifier(ranking: Ranking) -> Flags:
    rows = [is_identifier(term) for term in ranking.query.terms.words]
    return np.asarray(ranking.evidence.term_counts[rows].any(axis=0))


def _is_reply_to(ranking: Ranking, is_on_topic: Flags) -> Flags:
    """A message that leans on its neighbours, and ranks nearly as high as the best that is on topic."""
    best = (ranking.relevance * is_on_topic).max()
    return np.asarray(ranking.evidence.is_conversation & (ranking.relevance >= _WEAKEST_REPLY_KEPT * best))
