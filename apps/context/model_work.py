"""Using what a language model has judged or summarised, in a team that has turned that on."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Q

from apps.context.block import Block, Matters
from apps.memories.filters import IN_USE, SUMMARIES, active_matching
from apps.memories.models import Judgement, Memory, Verdict
from apps.search.searching import Searcher

_MOST_SUMMARIES = 2


def with_replacements(searcher: Searcher, among: Q, matters: Matters) -> tuple[Matters, set[UUID]]:
    """Put each memory's judged replacement before it, in its matter. Also gives the ids of the replaced memories."""
    allowed = Memory.objects.filter(active_matching(searcher.actor, searcher.request.filter), IN_USE, among)
    judged = Judgement.objects.filter(other__in=list(matters), verdict=Verdict.REPLACES, memory__in=allowed)
    newer = {each.other_id: each.memory for each in judged.select_related("memory").order_by("memory__occurred_at")}
    joined: dict[Memory, int] = {}
    for memory, matter in matters.items():
        if memory.pk in newer:
            joined[newer[memory.pk]] = joined.get(memory, matter)
        joined.setdefault(memory, matter)
    return joined, {pk for pk in newer if pk}


def summaries_for(
    searcher: Searcher, among: Q, wanted: Collection[Memory], block: Block, is_full: bool
) -> list[Memory]:
    """The summaries of the threads whose messages bear on the task, where not all of those are told whole."""
    told_whole = {entry.memory for entry in block.entries if entry.excerpt is None}
    cut_short = [each for each in wanted if each.thread and (is_full or each not in told_whole)]
    threads = list(dict.fromkeys((each.end_user, each.thread) for each in cut_short))[:_MOST_SUMMARIES]
    allowed = Memory.objects.filter(active_matching(searcher.actor, searcher.request.filter), SUMMARIES, among)
    return [summary for end_user, thread in threads for summary in allowed.filter(end_user=end_user, thread=thread)[:1]]
