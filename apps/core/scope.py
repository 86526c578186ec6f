"""What an actor may see. Nothing else looks at a scope's parts, so a new limit added here holds on every path."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Protocol

from django.db.models import Model, Q

from apps.core.database import compile_condition
from apps.core.errors import Forbidden


class Scoped(Protocol):
    """A row of any table with `team` and `tags`."""

    @property
    def team_id(self) -> int: ...
    @property
    def tags(self) -> list[str]: ...


@dataclass(frozen=True, slots=True)
class Scope:
    team_id: int
    #: None means every row. An empty set, left by two limits that share no tag, means none.
    _tags: frozenset[str] | None = None

    def limited_to(self, tags: Iterable[str] | None) -> "Scope":
        if tags is None:
            return self
        limit = frozenset(tags)
        return replace(self, _tags=limit if self._tags is None else limit & self._tags)

    @property
    def is_whole_team(self) -> bool:
        return self._tags is None

    @property
    def tag_limit(self) -> list[str] | None:
        """To show or to store. `limited_to` reads it back."""
        return None if self._tags is None else sorted(self._tags)

    # One rule in three forms: for the ORM, for SQL, and for a row in hand.

    def filter(self, team: str = "team_id") -> Q:
        """For a table with `tags`. `team` is the lookup from a row to its team."""
        in_team = Q(**{team: self.team_id})
        return in_team if self._tags is None else in_team & Q(tags__overlap=self.tag_limit)

    def sql(self, model: type[Model], condition: Q) -> tuple[str, tuple[Any, ...]]:
        """A condition on the model's table and its parameters, for the rows in scope that meet `condition`."""
        return compile_condition(model, self.filter() & condition)

    def admits(self, row: Scoped) -> bool:
        return row.team_id == self.team_id and (self._tags is None or not self._tags.isdisjoint(row.tags))

    def covers(self, limit_field: str) -> Q:
        """For a table of others' tag limits: those that lie within this one."""
        return Q() if self._tags is None else Q(**{f"{limit_field}__contained_by": self.tag_limit})

    # A row's tags

    def visible_tags(self, tags: Iterable[str]) -> list[str]:
        return [tag for tag in tags if self._tags is None or tag in self._tags]

    def tags_to_write(self, requested: Iterable[str] | None, current: Iterable[str] = ()) -> list[str]:
        """A row's tags after a write: within the scope, and keeping those that it cannot see."""
        tags = set(requested or ())
        if self._tags is None:
            return sorted(tags)
        if not self._tags:
            raise Forbidden("The token and the agent are limited to different tags, so it can write nothing.")
        if outside := tags - self._tags:
            allowed = ", ".join(sorted(self._tags))
            raise Forbidden(f"{min(outside)!r} is outside your tags. Use any of: {allowed}.", field="tags")
        return sorted((tags or self._tags) | (set(current) - self._tags))
