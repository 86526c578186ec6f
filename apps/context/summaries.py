"""Summaries of threads, in a team that has a language model write them."""

from django.db.models import Q
from more_itertools import unique_everseen

from apps.context.block import Block
from apps.context.choice import Choice, Chosen, Section
from apps.context.gathering import Gatherer
from apps.memories.memory_types import SUMMARIES

_MOST_SUMMARIES = 2
_STANDS_IN = "It sums up a conversation that bears on the task and does not fit whole."


def with_summaries(choice: Choice, block: Block, gatherer: Gatherer, among: Q) -> Choice:
    """Add the summaries of the threads whose chosen messages the block does not tell whole."""
    told_whole = {entry.memory for entry in block.entries if entry.excerpt is None}
    cut_short = [each for each in choice if each.memory.thread and each.memory not in told_whole]
    by_thread = list(unique_everseen(cut_short, key=lambda each: (each.memory.end_user, each.memory.thread)))
    allowed = gatherer.memories(among & SUMMARIES)
    summaries = [
        Chosen(summary, Section.SUMMARIES, each.chance, _STANDS_IN)
        for each in by_thread[:_MOST_SUMMARIES]
        for summary in allowed.filter(end_user=each.memory.end_user, thread=each.memory.thread)[:1]
    ]
    # Summaries get room straight after the likeliest entry. Any later, the messages would use up the budget again.
    return [*choice[:1], *summaries, *choice[1:]]
