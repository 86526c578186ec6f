"""The memories that a search may return, as SQL that the candidate lookups can embed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Q

from apps.core.database import array_literal, compile_condition, fetch, fetch_with_values_known
from apps.core.end_users import NOBODY
from apps.core.scope import Scope
from apps.index import partitions
from apps.memories.memory_types import PREFERENCE
from apps.memories.models import Memory

#: A pool of up to this many memories is listed and searched exactly.
NARROW_SIZE = 2000
#: The rules that a search compares one by one are the latest of a team. Older ones are found like any memory.
_LATEST_RULES = 300


@dataclass(frozen=True)
class Pool:
    #: A condition on `memories_memory`.
    where: str
    params: tuple[Any, ...]
    #: For a narrow pool, its ids as one Postgres array literal, and how many they are.
    ids: str | None = None
    size: int = 0
    #: The pool holds only end users' memories. They have no postings or HNSW entries, so it is always listed.
    is_private: bool = False
    #: All its memories are in this partition of the index, or in the team-wide one.
    project_key: int = partitions.EVERY_PROJECT
    #: Those two hold so little of the team that comparing each of their vectors is quicker than HNSW.
    is_a_small_part: bool = False

    @classmethod
    def of(cls, scope: Scope, condition: Q) -> "Pool":
        return cls(*scope.sql(Memory, condition))

    @classmethod
    def of_end_users(cls, scope: Scope, condition: Q) -> "Pool":
        return replace(cls.of(scope, condition & scope.private()), is_private=True).listed_if_narrow()

    @property
    def is_empty(self) -> bool:
        return self.ids == "{}" or self.where == "false"

    def filter(self, condition: Q) -> "Pool":
        return self._and(*compile_condition(Memory, condition))

    def _and(self, where: str, params: tuple[Any, ...]) -> "Pool":
        return replace(self, where=f"{self.where} AND {where}", params=self.params + params, ids=None, size=0)

    def without_texts(self, digests: Iterable[int]) -> "Pool":
        digest = "SELECT digest FROM index_termlist WHERE memory_id = memories_memory.id"
        rest = self._and(f"({digest}) <> ALL(%s::bigint[])", (array_literal(digests),))
        return rest if self.ids is None else rest.listed_if_narrow()

    def rules(self, team_id: int) -> "Pool":
        """The pool's memories that are worded as a rule or stored as a preference, with their ids listed."""
        if self.is_private:
            sets_a_rule = "SELECT sets_a_rule FROM index_termlist WHERE memory_id = memories_memory.id"
            return self._and(f"(kind = '{PREFERENCE}' OR ({sets_a_rule}))", ()).listed_if_narrow()
        [(size, ids)] = fetch(
            f"""
            SELECT count(DISTINCT id), coalesce(array_agg(DISTINCT id), '{{}}')::text FROM (
                (SELECT memory_id AS id FROM index_termlist WHERE team_id = %s::bigint AND sets_a_rule
                 AND {partitions.members_sql(self.project_key)} ORDER BY memory_id DESC LIMIT {_LATEST_RULES})
                UNION ALL
                (SELECT id FROM (
                    SELECT id FROM memories_memory
                    WHERE team_id = %s::bigint AND end_user = '' AND kind = '{PREFERENCE}' OFFSET 0
                ) preference WHERE {self.holds("preference.id")} ORDER BY id DESC LIMIT {_LATEST_RULES})
            ) rule WHERE {self.holds("rule.id")}
            """,
            [team_id, team_id, *self.params, *self.params],
        )
        return replace(self._and("id = ANY(%s::uuid[])", (ids,)), ids=ids, size=size)

    def listed_if_narrow(self) -> "Pool":
        if self.is_private:
            listing = f"SELECT count(*), coalesce(array_agg(id), '{{}}')::text FROM memories_memory WHERE {self.where}"
            [(size, ids)] = fetch(listing, self.params)
            return replace(self, ids=ids, size=size)
        [(size, ids)] = fetch_with_values_known(
            f"""
            SELECT count(*), CASE WHEN count(*) <= {NARROW_SIZE} THEN coalesce(array_agg(id), '{{}}')::text END
            FROM (SELECT id FROM memories_memory WHERE {self.where} LIMIT {NARROW_SIZE + 1}) first
            """,
            self.params,
        )
        return replace(self, ids=ids, size=size) if size <= NARROW_SIZE else self

    def has_any_after(self, timestamp: float) -> bool:
        later = f"SELECT FROM memories_memory WHERE {self.where} AND occurred_at >= to_timestamp(%s) LIMIT 1"
        return bool(fetch(later, [*self.params, float(timestamp)]))

    def holds(self, id_column: str) -> str:
        """SQL that checks one id by primary key, whatever the planner believes about the team's size."""
        return f"""EXISTS (
            SELECT FROM (SELECT * FROM memories_memory WHERE id = {id_column} OFFSET 0) memories_memory
            WHERE {self.where} OFFSET 0
        )"""


@dataclass(frozen=True)
class Pools:
    """All that one search may return, and its parts: the team's memories, and end users' if it may see any."""

    whole: Pool
    parts: list[Pool]

    @classmethod
    def of(cls, scope: Scope, condition: Q, *, is_broad: bool, **partition: Any) -> "Pools":
        """`is_broad` says that the condition should keep most of the partitions' memories, so they are not listed."""
        shared = replace(Pool.of(scope.for_end_user(NOBODY), condition), **partition)
        shared = shared if is_broad else shared.listed_if_narrow()
        if not scope.has_end_users:
            return cls(shared, [shared])
        return cls(Pool.of(scope, condition), [shared, Pool.of_end_users(scope, condition)])

    @classmethod
    def of_one(cls, pool: Pool) -> "Pools":
        return cls(pool, [pool])

    @property
    def shared(self) -> Pool:
        return self.parts[0]

    @property
    def private(self) -> Pool | None:
        return next((part for part in self.parts if part.is_private), None)

    @property
    def private_ids(self) -> str | None:
        return self.private.ids if self.private and self.private.size else None
