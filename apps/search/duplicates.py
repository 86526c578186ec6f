"""Proposals that say nearly the same, so that a reviewer can settle them in one decision."""

from dataclasses import dataclass

from django.db.models import Q

from apps.core.actor import Actor
from apps.core.errors import Unavailable
from apps.index.particulars import differ_in_particulars
from apps.memories.filters import IN_USE
from apps.memories.models import FLAGGED, NEEDS_REVIEW, Memory, Tier
from apps.memories.sorts import Sorts
from apps.search.inputs import Search, SearchMode
from apps.search.searching import find

_MOST_TWINS = 40
#: Rewordings of one statement are at least this close, so anything that is gets shown.
_SHOWN = 0.55
#: Between the two, a pair is as often two statements on one subject.
_LIKELY_SAME = 0.6
#: A vector stands for so much of a text, so the rest of a longer one could say anything.
_LONGEST_COMPARED = 1000
_PLAIN_PROPOSALS = IN_USE & NEEDS_REVIEW & ~FLAGGED & Q(tier=Tier.PROPOSED, key="", supersedes=None)


@dataclass(frozen=True)
class Twin:
    memory: Memory
    #: False where a number, a name, a negation or a tag tells them apart, or they are only loosely alike.
    is_likely_same: bool


def twins_of(actor: Actor, proposal: Memory) -> list[Twin]:
    """The proposals that say nearly the same as this one, with those likely to be the same first."""
    if proposal.sort != Sorts.NOTE or proposal.is_curated or proposal.flagged_as:
        return []
    search = Search(query=proposal.content, mode=SearchMode.SEMANTIC, limit=_MOST_TWINS, with_copies=True)
    try:
        hits = find(actor, search, _PLAIN_PROPOSALS).hits
    except Unavailable:  # Review goes on while the embedder is down, one proposal at a time.
        return []
    twins = [
        Twin(hit.memory, hit.closeness >= _LIKELY_SAME and _may_fold(hit.memory, proposal))
        for hit in hits
        if hit.memory != proposal and hit.memory.sort == Sorts.NOTE and hit.closeness >= _SHOWN
    ]
    return sorted(twins, key=lambda twin: not twin.is_likely_same)


def _may_fold(twin: Memory, kept: Memory) -> bool:
    is_short = max(len(twin.content), len(kept.content)) <= _LONGEST_COMPARED
    return is_short and set(twin.tags) <= set(kept.tags) and not differ_in_particulars(twin.content, kept.content)
