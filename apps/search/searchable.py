"""From an actor and a filter to the pools that a search draws on."""

from django.db.models import Q
from django.utils.functional import cached_property

from apps.core.actor import Actor
from apps.core.errors import Invalid
from apps.memories.filters import IN_USE, asked_for, scope_asked_for, unhidden
from apps.memories.inputs import MemoryFilter
from apps.search.pools import Pools


class Searchable:
    def __init__(self, actor: Actor, wanted: MemoryFilter) -> None:
        if wanted.statuses:
            raise Invalid("Search covers only active memories. List the others instead.", field="filter.statuses")
        self._actor, self._wanted, self._scope = actor, wanted, scope_asked_for(actor, wanted)

    def pools(self, among: Q, *, is_broad: bool) -> Pools:
        is_most_of_team = is_broad and self._wanted.is_empty and self._scope.has_all_shared and not self._actor.project
        return Pools.of(self._scope, self.condition & among, is_broad=is_most_of_team)

    @cached_property
    def in_use(self) -> Pools:
        return self.pools(IN_USE, is_broad=True)

    @property
    def private_ids(self) -> str | None:
        return self.in_use.private_ids if self._scope.has_end_users else None

    @cached_property
    def condition(self) -> Q:
        return asked_for(self._actor, self._wanted) & unhidden(self._actor)
