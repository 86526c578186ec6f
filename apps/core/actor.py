"""Who is acting."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.db import models

from apps.core.errors import Forbidden
from apps.core.scope import Scope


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
    #: Signs and owns what it writes: `agent:NAME`, `token:PREFIX`, `user:NAME` or `system:NAME`.
    name: str
    #: The one agent it may act as, if it is bound to one.
    agent: str = ""
    #: The prefix of the token it came with.
    token: str = ""

    @classmethod
    def system(cls, team_id: int, job: str) -> "Actor":
        return cls(Scope(team_id), Role.ADMIN, f"system:{job}")

    @property
    def team_id(self) -> int:
        return self.scope.team_id

    def has(self, role: Role) -> bool:
        return _RANK[self.role] >= _RANK[role]

    def require(self, role: Role, action: str = "do this") -> None:
        if not self.has(role):
            raise Forbidden(f"The {self.role} role cannot {action}; it takes the {role} role or higher.")

    def require_every_tag(self, role: Role, action: str) -> None:
        """For what belongs to no tag scope."""
        self.require(role, action)
        if not self.scope.is_whole_team:
            raise Forbidden(f"A token limited to tags cannot {action}.")

    def require_whole_team(self, role: Role, action: str) -> None:
        """For what spans agents too: a bound admin could otherwise make itself an unbound token."""
        self.require_every_tag(role, action)
        if self.agent:
            raise Forbidden(f"A token bound to an agent cannot {action}.")

    def limited_to(self, tags: Iterable[str] | None) -> "Actor":
        return replace(self, scope=self.scope.limited_to(tags))
