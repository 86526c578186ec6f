"""Keeping each state of a memory."""

from collections.abc import Sequence
from uuid import UUID

from apps.core.actor import Actor
from apps.core.database import execute
from apps.memories.models import VERSIONED, Action, Memory
from apps.memories.writing import hooks

_MOST_KEPT_FOR_REVERTS = 100
_COLUMNS = ", ".join(f'"{name}"' for name in VERSIONED)
#: For each column that names a revision's writer, the column that says where that writer's series of changes began.
SERIES = {"run_id": "run_since", "agent_id": "agent_since", "token": "token_since"}
_SERIES_STARTS = ", ".join(
    f"CASE WHEN writer.{name} <> '' AND writer.{name} = last.{name} THEN coalesce(last.{since}, last.number) END"
    for name, since in SERIES.items()
)
_KEEP = f"""
    INSERT INTO memories_revision (
        memory_id, number, action, actor, restores, created_at, asked_at,
        {", ".join(SERIES)}, {", ".join(SERIES.values())}, {_COLUMNS}
    )
    SELECT id, revision, %(action)s, %(actor)s, %(restores)s, updated_at, %(asked_at)s,
           writer.*, {_SERIES_STARTS}, {_COLUMNS}
    FROM memories_memory memory
    CROSS JOIN LATERAL (
        SELECT coalesce(%(run)s, run_id) AS run_id, CASE revision WHEN 1 THEN agent_id ELSE %(agent)s END AS agent_id,
               %(token)s::text AS token
    ) writer
    LEFT JOIN LATERAL (
        SELECT number, {", ".join(SERIES)}, {", ".join(SERIES.values())} FROM memories_revision
        WHERE revision > 1 AND memory_id = memory.id AND number = revision - 1
    ) last ON true
    WHERE id = ANY(%(ids)s)
"""


def keep_revisions(
    writer: Actor, ids: Sequence[UUID], action: Action, run_id: str | None, restores: int | None = None
) -> None:
    """Copy each memory's row, as it now stands, into a revision. With no `run_id`, the memory's own is used."""
    origin = {"actor": writer.name, "token": writer.token, "agent": writer.agent, "run": run_id}
    execute(
        _KEEP, {"ids": list(ids), "action": action.value, "restores": restores, "asked_at": writer.asked_at, **origin}
    )


def drop_old_revisions(memory: Memory) -> None:
    kept = memory.type.revisions_kept
    if not kept or memory.revision <= kept:
        return
    old = memory.revisions.filter(number__lte=memory.revision - kept).exclude(
        number__in=_needed_by_reverts(memory, kept)
    )
    if memory.type.has_dated_values:
        old = old.filter(action=Action.REPEATED)
    for needed in hooks.revisions_needed:
        old = old.exclude(number__in=needed(memory))
    old.delete()


def _needed_by_reverts(memory: Memory, kept: int) -> set[int]:
    """The revisions that a revert may need: the first of each series of writes, and the one before it."""
    rows = memory.revisions.order_by("-number").values_list("number", *SERIES.values())
    needed: set[int] = set()
    for number, *starts in rows:
        if (number > memory.revision - kept or number in needed) and len(needed) < _MOST_KEPT_FOR_REVERTS:
            needed |= {each for start in starts if start and start > 1 for each in (start - 1, start)}
    return needed
