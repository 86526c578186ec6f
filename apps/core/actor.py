"""Who is acting, and what they may see."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.db import models

from apps.core.errors import Forbidden


class Role(models.TextChoices):
    """Each role includes the ones before it."""

    READER = "reader"
    AGENT = "agent"
    CURATOR = "curator"
    ADMIN = "admin"


_RANK = {role: rank for rank, role in enumerate(Role)}


@dataclass(frozen=True, slots=True)
class Actor:
    team_id: int
    role: Role
    #: Signs and owns what it writes: `agent:NAME`, `token:PREFIX`, `user:NAME` or `system:NAME`.
    name: str
    #: The one agent it may act as, if it is bound to one.
    agent: str = ""
    #: None means every row. An empty set, left by two limits that share no tag, means none.
    allowed_tags: frozenset[str] | None = None
    #: The prefix of the token it came with.
    token: str = ""

    @classmethod
    def system(cls, team_id: int, job: str) -> "Actor":
        return cls(team_id, Role.ADMIN, f"system:{job}")

    def has(self, role: Role) -> bool:
        return _RANK[self.role] >= _RANK[role]

    def require(self, role: Role, action: str = "do this") -> None:
        if not self.has(role):
            raise Forbidden(f"The {self.role} role cannot {action}; it takes the {role} role or higher.")

    def require_every_tag(self, role: Role, action: str) -> None:
        """For what belongs to no tag scope."""
        self.require(role, action)
        if self.allowed_tags is not None:
            raise Forbidden(f"A token limited to tags cannot {action}.")

    def require_whole_team(self, role: Role, action: str) -> None:
        """For what spans agents too: a bound admin could otherwise make itself an unbound token."""
        self.require_every_tag(role, action)
        if self.agent:
            raise Forbidden(f"A token bound to an agent cannot {action}.")

    def limited_to(self, tags: Iterable[str] | None) -> "Actor":
        if tags is None:
            return self
        limit = frozenset(tags)
        return replace(self, allowed_tags=limit if self.allowed_tags is None else limit & self.allowed_tags)

    def can_see(self, tags: Iterable[str]) -> bool:
        return self.allowed_tags is None or not self.allowed_tags.isdisjoint(tags)

    def visible_tags(self, tags: Iterable[str]) -> list[str]:
        return [tag for tag in tags if self.allowed_tags is None or tag in self.allowed_tags]

    def tags_to_write(self, requested: Iterable[str] | None, current: Iterable[str] = ()) -> list[str]:
        """A row's tags after a write: within the actor's own, and keeping those it cannot see."""
        tags = set(requested or ())
        if self.allowed_tags is None:
            return sorted(tags)
        if not self.allowed_tags:
            raise Forbidden("The token and the agent are limited to different tags, so it can write nothing.")
        if outside := tags - self.allowed_tags:
            allowed = ", ".join(sorted(self.allowed_tags))
            raise Forbidden(f"{min(outside)!r} is outside your tags. Use any of: {allowed}.", field="tags")
        return sorted((tags or self.allowed_tags) | (set(current) - self.allowed_tags))

    def scope(self) -> models.Q:
        """The rows it may see, of any table with `team` and `tags`."""
        in_team = models.Q(team_id=self.team_id)
        if self.allowed_tags is None:
            return in_team
        return in_team & models.Q(tags__overlap=sorted(self.allowed_tags))
