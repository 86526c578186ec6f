"""Which failures an agent should be reminded of."""

from uuid import UUID

from django.db.models import Q

from apps.context.choice import ALWAYS, Choice, Chosen, Section
from apps.context.choosing import Chooser
from apps.context.shortlist import shortlist_of
from apps.memories.filters import IN_USE, matching
from apps.memories.memory_types import LESSONS
from apps.memories.models import Memory

MOST_LESSONS = 3
_LESSONS_READ = 2000
_FAILURES_RANKED = 50
_IS_ITS_OWN = "It is a lesson from a failure of this agent or skill, which is told with every task."


def choose_lessons(chooser: Chooser, among: Q, agent_id: str) -> Choice:
    """The lessons of the same agent or skill, most relevant first, and then others' that bear on the task."""
    gatherer, skill = chooser.gatherer, chooser.gatherer.request.skill
    lessons = Memory.objects.filter(matching(gatherer.reader, gatherer.filter), LESSONS, IN_USE, among)
    latest = lessons.order_by("-occurred_at").values_list("pk", "metadata__failure", "agent_id", "skill")
    own: dict[str, UUID] = {}
    others: dict[str, UUID] = {}
    for pk, failure, of_agent, of_skill in latest[:_LESSONS_READ]:
        is_own = (agent_id and of_agent == agent_id) or (skill and of_skill == skill)
        by_failure = own if is_own else others
        by_failure.setdefault(str(failure or pk), pk)  # Only the latest lesson from each failure is considered.

    choice = []
    if ids := list(own.values())[:_FAILURES_RANKED]:
        ids = _most_relevant_first(chooser, ids)[:MOST_LESSONS]
        by_id = lessons.in_bulk(ids)
        choice += [Chosen(by_id[pk], Section.LESSONS, ALWAYS, _IS_ITS_OWN) for pk in ids]
    if ids := [pk for failure, pk in others.items() if failure not in own][:_FAILURES_RANKED]:
        choice += chooser.choose(gatherer.gather(gatherer.pools(Q(pk__in=ids))), Section.LESSONS)
    return choice[:MOST_LESSONS]


def _most_relevant_first(chooser: Chooser, ids: list[UUID]) -> list[UUID]:
    """A lesson that is not embedded yet, and shares no word with the task, is no hit. Those keep their order."""
    gathered = chooser.gatherer.gather(chooser.gatherer.pools(Q(pk__in=ids)))
    hits = shortlist_of(gathered[0], chooser.model.follow_up).ids if gathered else []
    return list(dict.fromkeys([*map(UUID, hits), *ids]))
