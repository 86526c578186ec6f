"""Proposals that say nearly the same, so that a reviewer can settle them in one decision."""

from dataclasses import dataclass

from django.db.models import Q

from apps.core.actor import Actor
from apps.core.errors import Unavailable
from apps.index.statements import are_one_statement
from apps.memories.filters import IN_USE
from apps.memories.memory_types import MemoryTypes
from apps.memories.models import FLAGGED, NEEDS_REVIEW, Memory, Tier
from apps.search.inputs import Search, SearchMode
from apps.search.searching import find

_LARGEST_GROUP = 40
#: Rewordings of one statement are at least this close, so anything that is gets shown.
_LEAST_CLOSENESS = 0.55
_PLAIN_PROPOSALS = IN_USE & NEEDS_REVIEW & ~FLAGGED & Q(tier=Tier.PROPOSED, key="", supersedes=None)


@dataclass(frozen=True)
class NearDuplicate:
    memory: Memory
    #: True only where it is certain that nothing would be lost by folding it into the other.
    is_the_same: bool


def near_duplicates_of(actor: Actor, proposal: Memory) -> list[NearDuplicate]:
    """The proposals that say nearly the same as this one, with those that are the same first."""
    if proposal.type != MemoryTypes.NOTE or proposal.is_curated or proposal.flagged_as:
        return []
    search = Search(query=proposal.content, mode=SearchMode.SEMANTIC, limit=_LARGEST_GROUP, with_copies=True)
    try:
        hits = find(actor, search, _PLAIN_PROPOSALS & Q(project=proposal.project)).hits
    except Unavailable:  # Review goes on while the embedder is down, one proposal at a time.
        return []
    group = [
        NearDuplicate(hit.memory, _adds_nothing(hit.memory, proposal))
        for hit in hits
        if hit.memory != proposal and hit.memory.type == MemoryTypes.NOTE and hit.closeness >= _LEAST_CLOSENESS
    ]
    return sorted(group, key=lambda each: not each.is_the_same)


def _adds_nothing(other: Memory, kept: Memory) -> bool:
    return (
        are_one_statement(other.content, kept.content)
        and set(other.tags) <= set(kept.tags)
        and set(other.paths) <= set(kept.paths)
        and other.kind == kept.kind
        and other.author == kept.author  # "I" is someone else to each author.
        and not other.outlasts(kept)
    )
