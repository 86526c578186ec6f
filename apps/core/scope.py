"""What an actor may see. Nothing else looks at a scope's parts, so a new limit added here holds on every path."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Protocol

from django.db.models import Q

from apps.core.database import compile_condition
from apps.core.end_users import NOBODY
from apps.core.errors import Forbidden


class Scoped(Protocol):
    """A row of any table with `team`, `end_user` and `tags`."""

    @property
    def team_id(self) -> int: ...
    @property
    def end_user(self) -> str: ...
    @property
    def tags(self) -> list[str]: ...


class ReviewedRow(Scoped, Protocol):
    @property
    def is_reviewed(self) -> bool: ...
    @property
    def writer(self) -> str: ...


class ScopedTable(Protocol):
    """The model of `Scoped` rows."""

    def reviewed_or_by(self, name: str, /) -> Q:
        """The rows that a curator has reviewed, or that an actor wrote. Empty where that is all of them."""


@dataclass(frozen=True, slots=True)
class Scope:
    team_id: int
    #: None means every row. An empty set, left by two limits that share no tag, means none.
    _tags: frozenset[str] | None = None
    #: The end user whose rows are visible beside the team's, and who owns what is written in this scope.
    end_user: str = NOBODY
    _has_every_end_user: bool = False
    #: An actor's name. If set, only reviewed rows, the end user's rows and that actor's own are visible.
    _reviewed_or_by: str | None = None

    def limited_to(self, tags: Iterable[str] | None) -> "Scope":
        if tags is None:
            return self
        limit = frozenset(tags)
        return replace(self, _tags=limit if self._tags is None else limit & self._tags)

    def for_end_user(self, end_user: str) -> "Scope":
        return replace(self, end_user=end_user, _has_every_end_user=False)

    def with_every_end_user(self) -> "Scope":
        return replace(self, _has_every_end_user=True)

    def reviewed_only(self, own_name: str) -> "Scope":
        return replace(self, _reviewed_or_by=own_name)

    def with_unreviewed(self) -> "Scope":
        return replace(self, _reviewed_or_by=None)

    @property
    def is_reviewed_only(self) -> bool:
        return self._reviewed_or_by is not None

    @property
    def has_all_shared(self) -> bool:
        """Whether the scope takes in every row that belongs to the team, as opposed to an end user."""
        return self.has_every_tag and not self.is_reviewed_only

    @property
    def has_every_tag(self) -> bool:
        return self._tags is None

    @property
    def has_end_users(self) -> bool:
        return self._has_every_end_user or self.end_user != NOBODY

    @property
    def is_whole_team(self) -> bool:
        return self.has_all_shared and self.end_user == NOBODY

    @property
    def tag_limit(self) -> list[str] | None:
        """The tags that the scope is limited to, or None for no limit. `limited_to` takes this value back."""
        return None if self._tags is None else sorted(self._tags)

    # One rule in three forms: for the ORM, for SQL, and for a row in hand.

    def filter(self, table: ScopedTable, through: str = "") -> Q:
        """The scope as an ORM filter. `through` is the path to the related row that has the team and end user."""
        condition = self.owners(through)
        if self._tags is not None:
            condition &= Q(tags__overlap=self.tag_limit)
        if self._reviewed_or_by is not None and (trusted := table.reviewed_or_by(self._reviewed_or_by)):
            condition &= (trusted | Q(**{f"{through}end_user": self.end_user})) if self.end_user else trusted
        return condition

    def sql(self, model: Any, condition: Q) -> tuple[str, tuple[Any, ...]]:
        """A condition on the model's table and its parameters, for the rows in scope that meet `condition`."""
        return compile_condition(model, self.filter(model) & condition)

    def admits(self, row: ReviewedRow) -> bool:
        is_owned = row.team_id == self.team_id and (self._has_every_end_user or row.end_user in (NOBODY, self.end_user))
        is_tagged = self._tags is None or not self._tags.isdisjoint(row.tags)
        is_theirs = row.writer == self._reviewed_or_by or (self.end_user != NOBODY and row.end_user == self.end_user)
        return is_owned and is_tagged and (not self.is_reviewed_only or row.is_reviewed or is_theirs)

    def owners(self, through: str = "") -> Q:
        """`filter` for a table without tags."""
        in_team = Q(**{f"{through}team_id": self.team_id})
        if self._has_every_end_user:
            return in_team
        if self.end_user == NOBODY:
            return in_team & Q(**{f"{through}end_user": NOBODY})
        return in_team & Q(**{f"{through}end_user__in": [NOBODY, self.end_user]})

    @property
    def own(self) -> dict[str, Any]:
        """The columns that mark a row as written in this scope. A name, such as a key, is unique among those."""
        return {"team_id": self.team_id, "end_user": self.end_user}

    def private(self) -> Q:
        """The rows in scope that are not the team's."""
        return Q(end_user=self.end_user) if self.end_user else Q(end_user__gt=NOBODY)

    def covers(self, limit_field: str) -> Q:
        """A filter for rows, such as agents, whose own tag limit in `limit_field` lies within this scope's."""
        return Q() if self._tags is None else Q(**{f"{limit_field}__contained_by": self.tag_limit})

    # A row's tags

    def visible_tags(self, tags: Iterable[str]) -> list[str]:
        return [tag for tag in tags if self._tags is None or tag in self._tags]

    def tags_to_write(self, requested: Iterable[str] | None, current: Iterable[str] = ()) -> list[str]:
        """A row's tags after a write: those requested, which must be in scope, and its current ones out of scope."""
        tags = set(requested or ())
        if self._tags is None:
            return sorted(tags)
        if not self._tags:
            raise Forbidden("The token and the agent are limited to different tags, so it can write nothing.")
        if outside := tags - self._tags:
            allowed = ", ".join(sorted(self._tags))
            raise Forbidden(f"{min(outside)!r} is outside your tags. Use any of: {allowed}.", field="tags")
        return sorted((tags or self._tags) | (set(current) - self._tags))
