"""Taking back everything that one run, agent or token wrote in a stretch of time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from django.db import models
from django.db.models import Count, Min, Q
from django.utils import timezone
from pydantic import Field, model_validator

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Conflict, LimitExceeded, NotFound
from apps.core.inputs import Input, Moment, Name
from apps.documents.review import DocumentRejection, reject_document
from apps.memories.filters import visible
from apps.memories.history.restoring import Restoration, restore_memory
from apps.memories.inputs import Rejection
from apps.memories.models import Memory, Revision, Status, as_peers
from apps.memories.review.promoting import reject

_REASON = "Reverted with its writer's other changes."


class Remedy(models.TextChoices):
    REJECT = "reject"
    RESTORE = "restore"
    LEAVE = "leave"


class Writes(Input):
    run_id: Name | None = None
    agent_id: Name | None = None
    token_id: Name | None = None
    since: Moment | None = None
    until: Moment = Field(default_factory=timezone.now)

    @model_validator(mode="after")
    def _of_one_writer(self) -> Self:
        if [self.run_id, self.agent_id, self.token_id].count(None) != 2:
            raise ValueError("Name exactly one of a run, an agent or a token.")
        return self


@dataclass(frozen=True)
class Undo:
    """For a document, `memory` is its first chunk."""

    memory: Memory
    remedy: Remedy
    to_revision: int | None = None
    #: Why it is left alone.
    reason: str = ""


@dataclass(frozen=True)
class Reversal:
    items: list[Undo]
    until: datetime


def preview_revert(actor: Actor, writes: Writes) -> Reversal:
    actor.require(Role.CURATOR, "revert writes")
    return Reversal(list(_plan(actor, writes)), writes.until)


@atomic_write
def revert_writes(actor: Actor, writes: Writes) -> Reversal:
    return Reversal([_carry_out(actor, undo) for undo in preview_revert(actor, writes).items], writes.until)


def _plan(actor: Actor, writes: Writes) -> Iterator[Undo]:
    names = {"run_id": writes.run_id, "agent_id": writes.agent_id, "token": writes.token_id}
    theirs = Q(**{column: name for column, name in names.items() if name}, created_at__lte=writes.until)
    revisions = Revision.objects.filter(theirs, memory__in=visible(actor))
    revisions = revisions.filter(created_at__gte=writes.since) if writes.since else revisions
    touched = revisions.values_list("memory").annotate(Min("number"), Count("pk"))[: limits.REVERTED_MEMORIES + 1]
    spans = {pk: (first, count) for pk, first, count in touched}
    if len(spans) > limits.REVERTED_MEMORIES:
        raise LimitExceeded(f"That is over {limits.REVERTED_MEMORIES:,} memories. Choose a shorter time.")
    oldest_kept = dict(Revision.objects.filter(memory__in=spans).values_list("memory").annotate(Min("number")))

    documents = set()
    for memory in as_peers(list(Memory.objects.filter(pk__in=spans).order_by("created_at", "pk"))):
        if memory.document_id is None or memory.document_id not in documents:
            documents.add(memory.document_id)
            yield _undo_of(memory, *spans[memory.pk], oldest_kept[memory.pk])


def _undo_of(memory: Memory, first: int, count: int, oldest_kept: int) -> Undo:
    if memory.revision - first + 1 != count:
        return Undo(memory, Remedy.LEAVE, reason="It has been changed or reviewed since.")
    if first == 1:
        is_in_use = memory.status == Status.ACTIVE
        return (
            Undo(memory, Remedy.REJECT) if is_in_use else Undo(memory, Remedy.LEAVE, reason="It is out of use already.")
        )
    if first == oldest_kept or memory.document_id:
        return Undo(memory, Remedy.LEAVE, reason="Its earlier state cannot be restored.")
    return Undo(memory, Remedy.RESTORE, first - 1)


def _carry_out(actor: Actor, undo: Undo) -> Undo:
    memory = undo.memory
    try:
        if undo.to_revision:
            memory = restore_memory(
                actor, Restoration(id=memory.pk, expected_revision=memory.revision, revision=undo.to_revision)
            )
        elif undo.remedy == Remedy.REJECT and memory.document_id:
            reject_document(actor, DocumentRejection(id=memory.document_id, reason=_REASON))
            memory.refresh_from_db()
        elif undo.remedy == Remedy.REJECT:
            memory = reject(actor, Rejection(id=memory.pk, expected_revision=memory.revision, reason=_REASON))
    except (Conflict, NotFound) as obstacle:
        return Undo(memory, Remedy.LEAVE, reason=obstacle.message)
    return replace(undo, memory=memory)
