"""Handing over a conversation. Its messages are stored at once, and a worker learns from them."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from django.db.models import Q, QuerySet
from django.utils import timezone
from pydantic import Field

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.background import send_after_commit
from apps.core.database import atomic_write, lock_rows
from apps.core.errors import NotFound
from apps.core.ids import digest_of
from apps.core.inputs import Id, Input, Name, OptionalName, Tags
from apps.core.prefetching import prefetch_together
from apps.learning.models import Learning
from apps.memories.filters import reachable
from apps.memories.history.writes import PendingWork, WorkKind, Writes, cancelled_by
from apps.memories.inputs import NewMemory
from apps.memories.memory_types import MESSAGE
from apps.memories.models import Memory
from apps.memories.transcripts import Turn
from apps.memories.writing.changes import create
from apps.memories.writing.storing import draft_memory
from apps.providers.language import configured_language_model
from apps.teams.agents import writing_as
from apps.teams.idempotency import Retriable, is_retry
from apps.teams.tokens import TOKEN_REVOKED


class Conversation(Retriable):
    messages: Annotated[list[Turn], Field(min_length=1, max_length=limits.BATCH)]
    thread: OptionalName = ""
    agent_id: Name | None = None
    run_id: OptionalName = ""
    tags: Tags | None = None


class LearningReference(Input):
    id: Id


@atomic_write
def learn(actor: Actor, conversation: Conversation) -> Learning:
    actor.require(Role.AGENT, "learn from a conversation")
    key = conversation.idempotency_key
    request_key = digest_of(actor.team_id, actor.end_user, actor.name, key) if key else None
    if is_retry(actor, conversation):
        if earlier := Learning.objects.filter(request_key=request_key).first():
            return earlier
        raise NotFound("This conversation was handed over already, and its record has since gone.")
    if request_key:  # The idempotency key may have expired since it was used, in which case this is a new learning.
        Learning.objects.filter(request_key=request_key).update(request_key=None)

    writer = writing_as(actor, conversation.agent_id)
    shared = conversation.model_dump(include={"thread", "agent_id", "run_id", "tags"})
    drafts = [
        draft_memory(writer, NewMemory(**shared, **turn.model_dump(exclude={"role"}), kind=MESSAGE), role=turn.role)
        for turn in conversation.messages
        if turn.has_text
    ]
    messages = create(writer, drafts)
    has_model = bool(configured_language_model())
    if has_model:
        send_after_commit("apps.learning.tasks.learn_from_conversations")
    return Learning.objects.create(
        **actor.scope.own,
        **Learning.writer_fields(writer),
        tags=writer.scope.tags_to_write(conversation.tags),
        run_id=conversation.run_id,
        request_key=request_key,
        message_ids=[message.pk for message in messages],
        is_skipped=not has_model,
        due_at=timezone.now() if has_model else None,
    )


def visible(actor: Actor) -> QuerySet[Learning]:
    return Learning.objects.filter(actor.reaching_end_users().scope.filter(Learning))


def find_learning(actor: Actor, reference: LearningReference) -> Learning | None:
    return visible(actor).filter(pk=reference.id).first()


def memories_learned(actor: Actor, learning: Learning) -> list[Memory]:
    return prefetch_together(list(reachable(actor).filter(pk__in=learning.memory_ids).order_by("pk")))


def pending_learnings(actor: Actor, writes: Writes) -> Iterator[PendingWork]:
    unfinished = visible(actor).filter(writes.work, writes.whose(), Q(due_at__isnull=False) | Q(error=TOKEN_REVOKED))
    for learning in Learning.objects.filter(pk__in=lock_rows(unfinished)).order_by("pk"):
        cancel = partial(Learning.objects.filter(pk=learning.pk).update, due_at=None, error=cancelled_by(actor))
        name = f"{len(learning.message_ids)} messages"
        yield PendingWork(WorkKind.LEARNING, learning.pk, name, learning.asked_at, cancel)
