"""Which failures an agent should be reminded of."""

from uuid import UUID

from django.db.models import Q

from apps.context.relevant import relevant_memories
from apps.memories.filters import IN_USE, LESSONS, matching
from apps.memories.models import Memory
from apps.search.hits import load_memories
from apps.search.searching import Searcher

MOST_LESSONS = 3
_LESSONS_READ = 2000
_FAILURES_RANKED = 50


def lessons_for(searcher: Searcher, among: Q, agent_id: str, skill: str) -> list[Memory]:
    """The lessons of the same agent or skill, most relevant first, and then others' that bear on the task."""
    lessons = Memory.objects.filter(matching(searcher.actor, searcher.request.filter), LESSONS, IN_USE, among)
    latest = lessons.order_by("-occurred_at").values_list("pk", "metadata__failure", "agent_id", "skill")
    own: dict[str, UUID] = {}
    others: dict[str, UUID] = {}
    for pk, failure, of_agent, of_skill in latest[:_LESSONS_READ]:
        is_own = (agent_id and of_agent == agent_id) or (skill and of_skill == skill)
        by_failure = own if is_own else others
        by_failure.setdefault(str(failure or pk), pk)  # The latest lesson stands for all of the same failure.

    chosen = []
    if ids := list(own.values())[:_FAILURES_RANKED]:
        ranking = searcher.rank(Q(pk__in=ids))
        ranked = load_memories(ranking.ids_of(ranking.best_first()[:MOST_LESSONS])) if ranking else []
        # A lesson that is not embedded yet, and shares no word with the task, is no hit.
        chosen = list(dict.fromkeys([*ranked, *lessons.filter(pk__in=ids[:MOST_LESSONS]).order_by("-occurred_at")]))
    if ids := [pk for failure, pk in others.items() if failure not in own][:_FAILURES_RANKED]:
        chosen += relevant_memories(searcher.rank(Q(pk__in=ids)), MOST_LESSONS)
    return chosen[:MOST_LESSONS]
