"""Naming the writes that a revert takes back, and the work that would make more of them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Self
from uuid import UUID

from django.db import models
from django.db.models import Q
from django.utils import timezone
from pydantic import Field, model_validator

from apps.core.actor import Actor
from apps.core.end_users import NOBODY, EndUserId
from apps.core.inputs import Input, Moment, Name


def cancelled_by(actor: Actor) -> str:
    """The error of work that a revert has cancelled."""
    now = timezone.now()
    return f"It was reverted by {actor.name} on {now.day} {now:%b %Y, %H:%M} UTC, before a worker had finished it."


class Writes(Input):
    run_id: Name | None = None
    agent_id: Name | None = None
    token_id: Name | None = None
    #: Only what was written for this end user. Left out, it covers the team and every end user.
    end_user_id: EndUserId | None = None
    since: Moment | None = None
    until: Moment = Field(default_factory=timezone.now)

    @model_validator(mode="after")
    def _of_one_writer(self) -> Self:
        if [self.run_id, self.agent_id, self.token_id].count(None) != 2:
            raise ValueError("Name exactly one of a run, an agent or a token.")
        return self

    @property
    def writer_column(self) -> str:
        """The column of a revision that names the writer."""
        return "run_id" if self.run_id else "agent_id" if self.agent_id else "token"

    def whose(self, through: str = "") -> Q:
        """A condition on rows that have an end user, or that lead to one `through` a relation."""
        return Q(**{f"{through}end_user": self.end_user_id}) if self.end_user_id else Q()

    @property
    def end_users_flags(self) -> Q:
        """A condition on flags that were raised for an end user.

        Their run's id is on the flag, and not on the revision.
        """
        is_in_time = Q(created_at__lte=self.until) & (Q(created_at__gte=self.since) if self.since else Q())
        return Q(run_id=self.run_id) & ~Q(end_user=NOBODY) & is_in_time if self.run_id else Q(pk__in=[])

    @property
    def revisions(self) -> Q:
        """A condition on revisions.

        A worker's write counts from when it was asked for, so a revert does what its preview said.
        """
        is_theirs = Q(**{self.writer_column: self.run_id or self.agent_id or self.token_id})
        is_early_enough = Q(created_at__lte=self.until) | Q(asked_at__lte=self.until)
        return is_theirs & is_early_enough & (Q(created_at__gte=self.since) if self.since else Q())

    @property
    def work(self) -> Q:
        """A condition on rows of work that have a `run_id` and a writer."""
        names = {"run_id": self.run_id, "writer_agent": self.agent_id, "writer_token": self.token_id}
        is_theirs = Q(**{column: name for column, name in names.items() if name}, asked_at__lte=self.until)
        return is_theirs & (Q(asked_at__gte=self.since) if self.since else Q())


class WorkKind(models.TextChoices):
    """In the order in which they are locked."""

    RUN = "run"
    LEARNING = "learning"
    UPLOAD = "upload"


@dataclass(frozen=True)
class PendingWork:
    """Work that a worker has not finished. It is locked, so no worker saves any of it until the transaction ends."""

    kind: WorkKind
    id: UUID
    name: str
    asked_at: datetime
    cancel: Callable[[], object]
