"""Choosing the entries of each section of a context, and the order in which they get room in the budget."""

from dataclasses import replace

from django.db.models import Q

from apps.context.choice import ALWAYS, Choice, Chosen, Section
from apps.context.choosing import Chooser
from apps.context.features import Features
from apps.context.files import choose_for_files
from apps.context.history import read_history
from apps.context.lessons import choose_lessons
from apps.context.pins import pins_for
from apps.context.preferences import with_preferences
from apps.context.profile import choose_profile
from apps.context.replacements import with_judged_replacements, with_proposals
from apps.core.end_users import NOBODY
from apps.memories.filters import IN_USE, true_at
from apps.memories.memory_types import FACTS, LESSONS, PROFILE_FIELDS, SUMMARIES
from apps.search.pools import Pool, Pools

_MOST_FACTS = 10
_IS_PINNED = "A curator has pinned it, so it is told with every task."
_TEAMS_FACTS = IN_USE & FACTS & Q(end_user=NOBODY) & true_at(None)
#: An end user's facts stand with the rest of what is known about them.
_NO_FACT_OR_AN_END_USERS = ~FACTS | (~Q(end_user=NOBODY) & true_at(None))
ORDINARY_MEMORIES = IN_USE & ~LESSONS & ~SUMMARIES & ~PROFILE_FIELDS & _NO_FACT_OR_AN_END_USERS


def choose_all(chooser: Chooser, trusted: Q, features: Features, agent_id: str) -> Choice:
    """`trusted` keeps to the memories that the request accepts, which may be only the reviewed ones."""
    gatherer, request = chooser.gatherer, chooser.gatherer.request
    pins = pins_for(gatherer.reader, request.tags) if features.pins else []
    unpinned = trusted & ~Q(pk__in=[pin.pk for pin in pins]) if pins else trusted
    pools = gatherer.pools(ORDINARY_MEMORIES & unpinned, is_broad=not request.curated_only)

    told_always = [Chosen(pin, Section.PINNED, ALWAYS, _IS_PINNED) for pin in pins]
    found = _choose_for_the_team(chooser, pools.shared, unpinned, features, agent_id)
    if pools.private:
        told_always += choose_profile(gatherer, unpinned)
        found = _choose_for_the_end_user(chooser, pools.private) + found
    for_files = choose_for_files(gatherer, ORDINARY_MEMORIES & unpinned, has_rules=features.rules_for_paths)
    choice = told_always + _put_first(for_files, found)

    if choice and not request.curated_only:
        choice = with_proposals(choice, gatherer.pool_in_use([each.memory for each in told_always]))
    if choice and features.judgements:
        choice = with_judged_replacements(choice, gatherer, unpinned)
    return choice


def _choose_for_the_team(chooser: Chooser, pool: Pool, among: Q, features: Features, agent_id: str) -> Choice:
    """The team's memories, graph facts and lessons, likeliest first."""
    gatherer = chooser.gatherer
    choice = chooser.choose(gatherer.gather(Pools.of_one(pool)), Section.TEAM)
    if features.facts:
        facts = gatherer.gather(gatherer.pools(_TEAMS_FACTS & among))
        choice += chooser.choose(facts, Section.FACTS)[:_MOST_FACTS]
    if features.lessons:
        choice += choose_lessons(chooser, among, agent_id)
    return sorted(choice, key=lambda each: -each.chance)


def _choose_for_the_end_user(chooser: Chooser, pool: Pool) -> Choice:
    gatherer = chooser.gatherer
    history = read_history(pool, gatherer.request) if gatherer.has_a_subject else None
    relevant = chooser.choose(gatherer.gather(Pools.of_one(pool), history), Section.END_USER)
    return with_preferences(relevant, pool)


def _put_first(for_files: Choice, found: Choice) -> Choice:
    """Put the rules for the task's files before what search has found, without telling any memory twice.

    An entry that may update one of those rules goes even before them, so that the rule is never told alone.
    """
    found_by_memory = {each.memory: each for each in found}
    rules = []
    for rule in for_files:
        hit = found_by_memory.pop(rule.memory, None)
        rules.append(replace(rule, may_update=hit.may_update) if hit else rule)
    rule_ids = {rule.memory.pk for rule in rules}
    updates = [each for each in found_by_memory.values() if each.may_update & rule_ids]
    rest = [each for each in found_by_memory.values() if not each.may_update & rule_ids]
    return updates + rules + rest
