"""Why a context does, or does not, hold one memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from django.utils import timezone

from apps.context.conversation import has_a_subject, subject_of
from apps.context.inputs import ContextRequest
from apps.context.recalling import Context, preview_context
from apps.core.actor import Actor
from apps.core.end_users import NOBODY
from apps.core.errors import NotFound
from apps.core.inputs import Input, MemoryId
from apps.core.prefetching import prefetched
from apps.core.projects import TEAM_WIDE
from apps.core.text import fold_case
from apps.memories.filters import id_meant, reachable
from apps.memories.keys.hiding import hidden_keys
from apps.memories.memory_types import MemoryTypes
from apps.memories.models import IndexState, Memory, Status
from apps.memories.paths import matching_paths

_END_OF_TIME = datetime.max.replace(tzinfo=UTC)
_OUT_OF_USE = {
    Status.REJECTED: "A curator has rejected it.",
    Status.SUPERSEDED: "It has been superseded by a newer memory.",
    Status.EXPIRED: "It has expired.",
}
_WAS_REVERTED = "It was rejected when its writer's changes were reverted."
_NOT_EMBEDDED = {
    IndexState.PENDING: "It is not embedded yet, so only words in common with the task can find it.",
    IndexState.FAILED: "It could not be embedded, so only words in common with the task can find it.",
}


class Why(Input):
    input: ContextRequest
    memory_id: MemoryId


@dataclass(frozen=True)
class Explanation:
    #: In a recall, None once it has been deleted.
    memory: Memory | None
    #: 0 where it was never weighed.
    chance: float
    reason: str
    is_told: bool


def explain_context(actor: Actor, why: Why) -> Explanation:
    """It counts no use and keeps no recall. A memory that the actor may not open answers like a missing one."""
    memory = reachable(actor).filter(pk=id_meant(actor, why.memory_id, "memory_id")).first()
    if memory is None:
        raise NotFound("No memory has this id.", field="memory_id")
    return explain(why.input, preview_context(actor, why.input), memory)


def explain(request: ContextRequest, context: Context, memory: Memory) -> Explanation:
    for entry in context.entries:
        if entry.memory == memory:
            excerpt = " Only an excerpt of it fits the budget." if entry.excerpt else ""
            return Explanation(memory, entry.chance, entry.reason + excerpt, is_told=True)

    omission = next((each for each in context.omissions() if each.memory_id == memory.pk), None)
    was_chosen = omission and omission.was_chosen
    causes = [
        *_exclusions(context.reader, request, memory),
        *([] if was_chosen else _hindrances(request, context, memory)),
        omission.reason if omission else "It is too unlikely to be needed: a search for the task does not find it.",
    ]
    return Explanation(memory, omission.chance if omission else 0, causes[0], is_told=False)


def _exclusions(reader: Actor, request: ContextRequest, memory: Memory) -> Iterator[str]:
    """What keeps a memory out whatever the task is."""
    if memory.current_status != Status.ACTIVE:
        yield _WAS_REVERTED if memory.was_reverted else _OUT_OF_USE[memory.current_status]
    if memory.end_user not in (NOBODY, reader.end_user):
        yield "It is private to an end user, and this context is not for them."
    if reader.project and memory.project not in (TEAM_WIDE, reader.project):
        yield f"It belongs to another project, {memory.project}."
    if not reader.scope.with_unreviewed().admits(memory):
        yield "It is outside the agent's tags."
    if not memory.is_reviewed and (request.curated_only or not reader.scope.admits(memory)):
        yield "No curator has reviewed it, and this context takes only what is reviewed."
    passes_any_tags = memory.type == MemoryTypes.PROFILE_FIELD or (memory.is_pinned and not memory.tags)
    if request.tags and not passes_any_tags and set(reader.scope.visible_tags(request.tags)).isdisjoint(memory.tags):
        yield "It has none of the tags that the request asks for."
    if memory.type == MemoryTypes.FACT and not memory.occurred_at <= timezone.now() < (
        memory.invalid_at or _END_OF_TIME
    ):
        yield "It is a fact that has ended, or has not begun yet."
    if memory.key and memory.pk in prefetched(memory, ("hidden", reader), lambda _: _hidden_keys(reader)):
        yield "Another key of the same name hides it."


def _hidden_keys(reader: Actor) -> dict[UUID, None]:
    return dict.fromkeys(hidden_keys(reader.scope))


def _hindrances(request: ContextRequest, context: Context, memory: Memory) -> Iterator[str]:
    """What keeps a memory from being weighed fairly."""
    if memory.type == MemoryTypes.SUMMARY:
        yield "A summary is told only where its conversation bears on the task and does not fit."
    if memory.type == MemoryTypes.PROFILE_FIELD:
        yield "A later value of the same field is in the profile."
    if memory.paths and not matching_paths(memory.paths, request.paths):
        yield "It is a rule for other files than the task's, whose paths count from the project's root."
    if not (has_a_subject(request.task) or subject_of(request.recent)):
        yield "The task names no subject, as with thanks or a greeting, so nothing is searched for."
    if any(fold_case(told.content) == fold_case(memory.content) for told in context.memories):
        yield "Another entry with the same text is told in its place."
    if context.is_by_keywords:
        yield "The task could not be embedded, so only words in common with it count."
    if memory.index_state != IndexState.READY:
        yield _NOT_EMBEDDED[memory.index_state]
