"""The signals that relevance is a weighted sum of. Each is an array with a value for every candidate."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from apps.index.terms import stored_words
from apps.index.token_signs import best_matches
from apps.providers.embedding import Floats
from apps.search.dates import Period
from apps.search.evidence import Evidence, Flags
from apps.search.intent import asks_for_help, asks_what_the_assistant_said
from apps.search.query import Query
from apps.search.threads import Threads

#: What a word is worth when a neighbouring message holds it: nearly all, as a reply seldom repeats its question.
NEIGHBOUR_SHARE = 0.85
#: BM25 is relative to the best candidate's, unless even that is under this share of the terms' weight.
#: Otherwise one common word in common would count as a perfect match.
WEAKEST_BEST_BM25 = 0.4
#: In terms. "Thanks" says little, and among people a message says more up to its full length.
USUAL_LENGTH, FULL_LENGTH = 12, 40
#: A text of more terms than this matches much by chance.
LONG, VERY_LONG = 175, 350

Positions = NDArray[np.intp]


def keyword_score(query: Query, evidence: Evidence) -> Floats:
    scores = query.terms.bm25(evidence.term_counts, evidence.lengths)
    return scores / np.float32(max(scores.max(), WEAKEST_BEST_BM25 * query.terms.weights.sum()) or 1)


def term_coverage(query: Query, evidence: Evidence) -> Floats:
    """The share of the query's terms, by weight, that a memory holds."""
    return _weighted_mean(query.terms.weights, evidence.term_counts > 0)


def occurred_within(periods: Iterable[Period], evidence: Evidence) -> Flags:
    named = np.zeros(len(evidence.ids), bool)
    for start, end in periods:
        named |= (start.timestamp() <= evidence.timestamps) & (evidence.timestamps < end.timestamp())
    return named


def author_is_named(query: Query, evidence: Evidence) -> Flags:
    asked = set(query.terms.words)
    named = {author: any(name <= asked for name in _names_of(author)) for author in set(evidence.authors)}
    # In "how does a user log in?", the word is not the speaker's name.
    is_named: Flags = np.array([named[author] for author in evidence.authors])
    return is_named & ~evidence.by_user & ~evidence.by_assistant


def states_a_preference(evidence: Evidence) -> Flags:
    """Someone's own rule, as in "I prefer aisle seats", or a user's "Always answer in French"."""
    return evidence.sets_a_rule & (evidence.is_personal | evidence.by_user) & ~evidence.by_assistant


def excess_length(lengths: NDArray[np.int64]) -> NDArray[np.float64]:
    return np.asarray(np.log(lengths.clip(LONG, VERY_LONG) / LONG))


def all_signals(query: Query, evidence: Evidence, threads: Threads) -> dict[str, NDArray[np.generic]]:
    previous, following = _positions(evidence, threads.previous), _positions(evidence, threads.following)
    neighbours = np.array([previous, np.append(previous, -1)[previous], following])
    own_match, thread_match = _word_matches(query, evidence, neighbours)
    pooled = evidence.vectors @ query.tokens.pooled if query.tokens else evidence.similarity
    length = np.log1p(evidence.lengths.clip(max=FULL_LENGTH)) - math.log1p(USUAL_LENGTH)
    on_the_date = occurred_within(query.periods, evidence)
    is_asked_for = evidence.by_assistant & asks_what_the_assistant_said(query.text)
    return {
        "similarity": evidence.similarity,
        "rare_word_similarity": pooled,
        "thread_similarity": _best_nearby(pooled, neighbours),
        "keywords": keyword_score(query, evidence),
        "word_match": own_match,
        "thread_match": thread_match,
        "question_match": _at(own_match * evidence.holds_question, previous),
        "question_similarity": _at(pooled * evidence.holds_question, previous),
        "date": occurred_within((period.blurred for period in query.periods), evidence),
        "exact_date": on_the_date,
        "time_asked_for": on_the_date & query.names_only_a_time,
        "author": author_is_named(query, evidence),
        "assistant": evidence.by_assistant & ~is_asked_for,
        "assistant_asked_for": (own_match + thread_match) / 2 * is_asked_for,
        "preference": own_match * states_a_preference(evidence) * asks_for_help(query.text),
        "few_words": length.clip(max=0),
        "length": length.clip(min=0) * ~is_asked_for,
        "excess_length": excess_length(evidence.lengths) * ~is_asked_for,
        "asks": evidence.ends_in_question,
    }


def _word_matches(query: Query, evidence: Evidence, neighbours: Positions) -> Floats:
    """How well the query's words are matched by the memory, and by it together with its neighbours.

    With token vectors, each token takes its closest in the memory. Without, a term is there or it is not.
    """
    held = (evidence.term_counts > 0).astype(np.float32)
    if query.tokens is None:
        return _own_and_nearby(query.terms.weights, held, neighbours)
    likeness = np.vstack([best_matches(query.tokens.signs, evidence.token_signs, len(query.tokens.pooled)), held])
    weights = np.concatenate([query.tokens.weights, query.tokens.exact_weights])
    by_tokens = _own_and_nearby(weights, likeness, neighbours)
    if evidence.has_vector.all():
        return by_tokens
    return np.where(evidence.has_vector, by_tokens, _own_and_nearby(query.terms.weights, held, neighbours))


def _own_and_nearby(weights: Floats, matches: Floats, neighbours: Positions) -> Floats:
    return _weighted_mean(weights, np.array([matches, _best_nearby(matches, neighbours)]))


def _weighted_mean(weights: Floats, rows: Floats | Flags) -> Floats:
    return (weights @ rows / (weights.sum() or 1)).astype(np.float32)


def _positions(evidence: Evidence, neighbour_of: Mapping[str, str]) -> Positions:
    """Where each memory's neighbour stands among the columns, or -1."""
    position = {memory_id: index for index, memory_id in enumerate(evidence.ids)}
    return np.array([position[neighbour_of[each]] if each in neighbour_of else -1 for each in evidence.ids])


def _at(values: Floats, positions: Positions) -> Floats:
    return values[..., positions] * (positions >= 0)


def _best_nearby(values: Floats, neighbours: Positions) -> Floats:
    nearby = _at(values, neighbours).max(axis=-2)
    return np.maximum(values, NEIGHBOUR_SHARE * nearby)  # type: ignore[no-any-return]


@lru_cache(maxsize=4096)
def _names_of(author: str) -> list[set[str]]:
    """Any one word names an author: "Ada" does for Ada Lovelace, but "agent" does not for agent_456."""
    return [set(word.terms) for word in stored_words(author)]
