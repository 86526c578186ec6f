"""Which hits bear on a task. Search always has a best hit; context must be able to say nothing."""

from django.conf import settings

from apps.core.text import fold_case
from apps.search.hits import Hit

#: The share of the task's terms that makes a match on words alone, with and without a vector to say otherwise.
_CONVINCING_COVERAGE = 0.6
_COVERAGE_WITHOUT_VECTOR = 0.25
#: Relevance as a share of the best hit's: the least for any hit, and for a message that leans on its neighbours.
_WEAKEST_KEPT = 0.5
_WEAKEST_REPLY_KEPT = 0.8


def relevant_hits(hits: list[Hit]) -> list[Hit]:
    """In their order, and each text once."""
    on_topic = [_is_on_topic(hit) for hit in hits]
    if not any(on_topic):
        return []
    best = max(hit.relevance for hit, passes in zip(hits, on_topic, strict=True) if passes)
    by_text: dict[str, Hit] = {}
    for hit, passes in zip(hits, on_topic, strict=True):
        is_reply = bool(hit.memory.thread) and hit.relevance >= _WEAKEST_REPLY_KEPT * best
        if is_reply or hit.shares_an_identifier or (passes and hit.relevance >= _WEAKEST_KEPT * best):
            by_text.setdefault(fold_case(hit.memory.searchable_text), hit)
    return list(by_text.values())


def _is_on_topic(hit: Hit) -> bool:
    if hit.shares_an_identifier:
        return True
    if hit.similarity is None:
        return hit.term_coverage >= _COVERAGE_WITHOUT_VECTOR
    return bool(hit.similarity >= settings.TEAMLORE_CONTEXT_FLOOR or hit.term_coverage >= _CONVINCING_COVERAGE)
