"""Keeping each state of a memory."""

from collections.abc import Sequence
from uuid import UUID

from apps.core.actor import Actor
from apps.core.database import execute
from apps.memories.models import VERSIONED, Action, Memory
from apps.memories.writing import followers

_COLUMNS = ", ".join(f'"{name}"' for name in VERSIONED)
_KEEP = f"""
    INSERT INTO memories_revision
        (memory_id, number, action, actor, token, restores, agent_id, run_id, created_at, {_COLUMNS})
    SELECT id, revision, %(action)s, %(actor)s, %(token)s, %(restores)s,
           CASE revision WHEN 1 THEN agent_id ELSE %(agent)s END, coalesce(%(run)s, run_id), updated_at, {_COLUMNS}
    FROM memories_memory WHERE id = ANY(%(ids)s)
"""


def keep_revisions(
    writer: Actor, ids: Sequence[UUID], action: Action, run_id: str | None, restores: int | None = None
) -> None:
    """Copy each memory's row, as it now stands, into a revision. With no `run_id`, the memory's own is used."""
    origin = {"actor": writer.name, "token": writer.token, "agent": writer.agent, "run": run_id}
    execute(_KEEP, {"ids": list(ids), "action": action.value, "restores": restores, **origin})


def drop_old_revisions(memory: Memory) -> None:
    kept = memory.sort.revisions_kept
    if kept and memory.revision > kept:
        old = memory.revisions.filter(number__lte=memory.revision - kept)
        for needed in followers.revisions_needed:
            old = old.exclude(number__in=needed(memory))
        old.delete()
