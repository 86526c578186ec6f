"""From an actor and a filter to the pools that a search draws on."""

from collections.abc import Callable

from django.db.models import Q
from django.utils.functional import cached_property

from apps.core.actor import Actor
from apps.core.errors import Invalid
from apps.index.frequencies import Collection
from apps.index.partitions import EVERY_PROJECT, key_of
from apps.memories.filters import IN_USE, asked_for, is_within_project, scope_asked_for, unhidden
from apps.memories.inputs import MemoryFilter
from apps.search.pools import Pool, Pools
from apps.search.spelling import Speller

_VECTORS_COMPARED_IN_ONE_HNSW_SEARCH = 1000


class Searchable:
    def __init__(self, actor: Actor, wanted: MemoryFilter) -> None:
        if wanted.statuses:
            raise Invalid("Search covers only active memories. List the others instead.", field="filter.statuses")
        self._actor, self._wanted, self._scope = actor, wanted, scope_asked_for(actor, wanted)

    def pools(self, among: Q, *, is_broad: bool) -> Pools:
        return Pools.of(
            self._scope,
            self.condition & among,
            is_broad=is_broad and self._wanted.is_empty and self._scope.has_all_shared,
            project_key=self._project_key,
            is_a_small_part=self._is_a_small_part,
        )

    @cached_property
    def in_use(self) -> Pools:
        return self.pools(IN_USE, is_broad=True)

    @property
    def collection(self) -> Collection:
        private_ids = self.in_use.private_ids if self._scope.has_end_users else None
        return Collection(self._actor.team_id, self._project_key, private_ids)

    def speller(self, is_known_word: Callable[[str], bool]) -> Speller:
        readable = Pool.of(self._scope, IN_USE & self.unhidden)
        return Speller(self.collection, readable, self._scope.has_all_shared, is_known_word)

    @cached_property
    def condition(self) -> Q:
        return asked_for(self._actor, self._wanted) & self.unhidden

    @cached_property
    def unhidden(self) -> Q:
        return unhidden(self._actor)

    @cached_property
    def _project_key(self) -> int:
        project = self._actor.project if is_within_project(self._actor, self._wanted) else self._wanted.project
        return EVERY_PROJECT if project is None else key_of(project)

    @cached_property
    def _is_a_small_part(self) -> bool:
        """HNSW passes over other projects' vectors, so it gets slower as this project's share of the team falls."""
        if self._project_key == EVERY_PROJECT:
            return False
        own, of_team = Collection(self._actor.team_id, self._project_key).sizes()
        return own * own <= _VECTORS_COMPARED_IN_ONE_HNSW_SEARCH * of_team
