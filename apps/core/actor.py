"""Who is acting."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import models

from apps.core.errors import Forbidden
from apps.core.projects import TEAM_WIDE
from apps.core.scope import Scope, Scoped


class Role(models.TextChoices):
    """Each role includes the ones before it."""

    READER = "reader"
    AGENT = "agent"
    CURATOR = "curator"
    ADMIN = "admin"


_RANK = {role: rank for rank, role in enumerate(Role)}


@dataclass(frozen=True, slots=True)
class Actor:
    scope: Scope
    role: Role
    #: The name that signs and owns the actor's writes: `agent:NAME`, `token:PREFIX`, `user:NAME` or `system:NAME`.
    name: str
    #: The one agent that the actor may act as. Blank where the actor is bound to none.
    agent: str = ""
    #: The prefix of the token that the request came with.
    token: str = ""
    #: Set for a worker: when the work that it does in this actor's name was asked for.
    asked_at: datetime | None = None
    #: The project that the actor works in, if any. It is not part of the scope, since a read by id ignores it.
    project: str = TEAM_WIDE

    @classmethod
    def system(cls, team_id: int, job: str) -> "Actor":
        return cls(Scope(team_id), Role.ADMIN, f"system:{job}")

    @property
    def team_id(self) -> int:
        return self.scope.team_id

    @property
    def end_user(self) -> str:
        return self.scope.end_user

    @property
    def tag_limit(self) -> list[str] | None:
        return self.scope.tag_limit

    def tags_of(self, row: Scoped) -> list[str]:
        """A row's tags as this actor may know them. One that is limited to tags must not learn of the others."""
        return self.scope.visible_tags(row.tags)

    def has(self, role: Role) -> bool:
        return _RANK[self.role] >= _RANK[role]

    def require(self, role: Role, action: str = "do this") -> None:
        if self.end_user and _RANK[role] > _RANK[Role.AGENT]:
            raise Forbidden(f"A request that acts for an end user cannot {action}.")
        if not self.has(role):
            raise Forbidden(f"The {self.role} role cannot {action}; it takes the {role} role or higher.")

    def require_every_tag(self, role: Role, action: str) -> None:
        """Require the role and an unlimited scope, for data that belongs to no tag and to no end user."""
        self.require(role, action)
        if self.end_user:
            raise Forbidden(f"A request that acts for an end user cannot {action}.")
        if not self.scope.is_whole_team:
            raise Forbidden(f"A token limited to tags, or to what is reviewed, cannot {action}.")

    def require_whole_team(self, role: Role, action: str) -> None:
        """Like `require_every_tag`, and refuse a token bound to an agent, which could make itself an unbound one."""
        self.require_every_tag(role, action)
        if self.agent:
            raise Forbidden(f"A token bound to an agent cannot {action}.")

    def limited_to(self, tags: Iterable[str] | None) -> "Actor":
        return replace(self, scope=self.scope.limited_to(tags))

    def working_in(self, project: str) -> "Actor":
        return replace(self, project=project)

    def in_project(self, column: str = "project") -> models.Q:
        """The rows that a list or a search draws on: the project's and the team-wide, or all outside any project."""
        return models.Q(**{f"{column}__in": [TEAM_WIDE, self.project]}) if self.project else models.Q()

    def acting_for(self, end_user: str) -> "Actor":
        """This actor serving an end user, with an agent's rights at most, since the end user steers the request."""
        if not end_user:
            return self
        if self.end_user not in ("", end_user):
            raise Forbidden("This token is bound to another end user.")
        role = min(self.role, Role.AGENT, key=_RANK.__getitem__)
        return replace(self, scope=self.scope.for_end_user(end_user), role=role)

    def reaching_end_users(self) -> "Actor":
        """Widen a curator's scope to every end user, for opening a row by its id. Other actors stay as they are."""
        return replace(self, scope=self.scope.with_every_end_user()) if self.has(Role.CURATOR) else self

    def with_end_users(self, *, every: bool | None = False, one: str | None = None) -> "Actor":
        """This actor with a request's choice of end users in its scope. Only a curator may choose others than its own.

        Unlike `acting_for`, it keeps the role, so it is for looking at end users and not for serving one.
        """
        if not every and one in (None, self.end_user):
            return self
        self.require(Role.CURATOR, "ask for other end users' memories")
        return replace(self, scope=self.scope.for_end_user(one) if one else self.scope.with_every_end_user())

    def reviewed_only(self, is_wanted: bool = True) -> "Actor":
        return replace(self, scope=self.scope.reviewed_only(self.name)) if is_wanted else self
