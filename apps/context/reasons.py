"""Why a hit is told, in plain words."""

from itertools import compress

from more_itertools import unique_everseen

from apps.context.history import History
from apps.context.shortlist import Shortlist
from apps.context.signals import applies_as_a_rule
from apps.search.signals import occurred_within

_WORDS_NAMED = 4
#: A message counts as unusual if it has this many terms that its writer has used nowhere else.
_UNUSUAL_TERMS = 4


def reason_for(hits: Shortlist, column: int, history: History | None) -> str:
    query, evidence = hits.leading.query, hits.evidence
    subject = "the recent conversation" if hits.is_follow_up else "the task"
    words = _shared_words(hits, column)
    if query.names_only_a_time and occurred_within(query.periods, evidence)[column]:
        return f"It is from the time that {subject} names."
    if words:
        match = f"shares words with {subject}: {', '.join(words)}"
    elif history and history.unrepeated_terms.get(hits.ids[column], 0) >= _UNUSUAL_TERMS:
        return "The end user has mentioned this only once, so it may be a fact about them and not routine."
    elif history and history.fits_the_budget:
        return "It is part of the end user's history, which is short enough to tell whole."
    elif hits.by_turns["relevance"][column] > hits.by_task["relevance"][column]:
        match = "is close to the recent conversation in meaning"
    elif evidence.is_conversation[column]:
        match = f"is close to {subject} in meaning, or stands beside a message that is"
    else:
        match = f"is close to {subject} in meaning"
    return f"It is a rule or a preference, and {match}." if applies_as_a_rule(hits)[column] else f"It {match}."


def _shared_words(hits: Shortlist, column: int) -> list[str]:
    """The first of the query's words that the hit has, spelled as the query has them."""
    query = hits.leading.query
    held = set(compress(query.terms.words, hits.evidence.term_counts[:, column]))
    words = (word for word in query.words if held.issuperset(word.terms))
    spelled = unique_everseen((query.text[word.start : word.end] for word in words), key=str.lower)
    return list(spelled)[:_WORDS_NAMED]
