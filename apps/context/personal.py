"""What is known about the end user whom an agent is serving."""

from itertools import count

from django.db.models import Exists, OuterRef, Q

from apps.context.block import Matters
from apps.index.models import TermList
from apps.memories.filters import IN_USE, active_matching
from apps.memories.models import Memory
from apps.memories.sorts import CHUNK, MESSAGE, PREFERENCE
from apps.search.searching import Searcher

_MOST_PREFERENCES = 12
#: So many of the memories that bear on the task go before the preferences that may not.
_RELEVANT_FIRST = 3

_WORDING = TermList.objects.filter(memory_id=OuterRef("pk"), sets_a_rule=True)
_SAID_BY_THEM = Q(role__in=["user", "human"]) | Q(role="", author__in=["user", "human"])
_IS_LASTING = (
    Q(kind=PREFERENCE)
    | Q(Exists(_WORDING), ~Q(kind__in=[MESSAGE, CHUNK]))
    | Q(Exists(_WORDING.filter(is_personal=True)), _SAID_BY_THEM, kind=MESSAGE)
)


def with_preferences(searcher: Searcher, among: Q, relevant: Matters) -> Matters:
    """Add the end user's lasting preferences to their relevant memories: those apply to tasks that never name them."""
    reader = searcher.actor
    theirs = Memory.objects.filter(active_matching(reader, searcher.request.filter), reader.scope.private())
    lasting = theirs.filter(IN_USE, among, _IS_LASTING).order_by("-occurred_at")[:_MOST_PREFERENCES]
    told = {memory.content for memory in relevant}
    unmentioned = {memory.content: memory for memory in reversed(lasting) if memory.content not in told}
    preferences = zip(reversed(unmentioned.values()), count(max(relevant.values(), default=0) + 1), strict=False)
    items = list(relevant.items())
    return dict([*items[:_RELEVANT_FIRST], *preferences, *items[_RELEVANT_FIRST:]])
