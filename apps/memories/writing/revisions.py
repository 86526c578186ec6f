"""Locking a memory and saving its next revision: the two ends of every change."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils import timezone

from apps.core.actor import Actor
from apps.core.database import execute
from apps.core.errors import Conflict, NotFound
from apps.memories.filters import visible
from apps.memories.inputs import SeenMemory
from apps.memories.models import Action, Memory, Versioned
from apps.memories.writing import followers
from apps.teams import audit

_VERSIONED = ", ".join(f'"{field.column}"' for field in Versioned._meta.fields)
_SNAPSHOT = f"""
    INSERT INTO memories_revision (memory_id, number, action, actor, token, agent_id, run_id, created_at, {_VERSIONED})
    SELECT id, revision, %(action)s, %(actor)s, %(token)s,
           CASE revision WHEN 1 THEN agent_id ELSE %(agent)s END, coalesce(%(run)s, run_id), updated_at, {_VERSIONED}
    FROM memories_memory WHERE id = ANY(%(ids)s)
"""


def lock_memory(actor: Actor, seen: SeenMemory, field: str = "id") -> Memory:
    memory = visible(actor).select_for_update().filter(pk=seen.id).first()
    if memory is None:
        raise NotFound("No memory has this id.", field=field)
    check_revision(seen.expected_revision, memory.revision)
    return memory


def check_revision(expected: int | None, actual: int) -> None:
    if expected not in (None, actual):
        raise Conflict(f"It is now at revision {actual}, not {expected}. Read it again.", field="expected_revision")


def save_revision(actor: Actor, memory: Memory, action: Action, run_id: str = "") -> None:
    """Save a locked memory's changes."""
    memory.revision += 1
    memory.updated_at = timezone.now()
    memory.save(force_update=True)
    record_revisions(actor, [memory], action, run_id)


def revise_all(actor: Actor, memories: QuerySet[Memory], action: Action, run_id: str = "", **changes: object) -> None:
    """The same change to many memories. Followers are not told, so it is for chunks, which have none."""
    ids = list(memories.order_by("pk").select_for_update().values_list("pk", flat=True))
    Memory.objects.filter(pk__in=ids).update(**changes, revision=F("revision") + 1, updated_at=timezone.now())
    _snapshot(actor, ids, action, run_id)


def record_revisions(actor: Actor, memories: Sequence[Memory], action: Action, run_id: str | None = None) -> None:
    """Keep the memories as they now stand in the table. With no `run_id`, each one's own is used."""
    ids = [memory.pk for memory in memories]
    _snapshot(actor, ids, action, run_id)
    audit.record(actor, f"memory.{action}", ids)
    for follow in followers.after_revision:
        follow(actor, memories)


def _snapshot(actor: Actor, ids: list[UUID], action: Action, run_id: str | None) -> None:
    writer = {"actor": actor.name, "token": actor.token, "agent": actor.agent, "run": run_id}
    execute(_SNAPSHOT, {"ids": ids, "action": action.value, **writer})
