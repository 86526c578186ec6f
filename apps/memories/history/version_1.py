"""Working out what version 1 of the database and of the export did not record.

A migration runs this too, so it may use only the columns that there were then.
"""

from collections.abc import Sequence
from uuid import UUID

from apps.core.database import execute

_CHOSEN = "(%(ids)s::uuid[] IS NULL OR memory.id = ANY(%(ids)s::uuid[]))"
_STATEMENTS = [
    # Of several that name a superseded memory, a curated one ended it, or else the first.
    f"""
    UPDATE memories_memory memory SET successor_id = (
        SELECT id FROM memories_memory WHERE supersedes_id = memory.id ORDER BY tier = 'proposed', id LIMIT 1
    ) WHERE status = 'superseded' AND {_CHOSEN}
    """,
    # These fields had no history, so each revision gets the memory's.
    f"""
    UPDATE memories_revision revision
    SET kind = memory.kind, source = memory.source, occurred_at = memory.occurred_at,
        supersedes_id = memory.supersedes_id,
        successor_id = CASE revision.status WHEN 'superseded' THEN memory.successor_id END
    FROM memories_memory memory WHERE memory.id = revision.memory_id AND {_CHOSEN}
    """,
    # A memory that was superseded as its successor was stored was ended by that successor's run.
    f"""
    UPDATE memories_revision revision SET run_id = memory.run_id FROM memories_memory memory
    WHERE memory.id = revision.successor_id AND revision.action = 'superseded'
      AND revision.actor = memory.proposed_by AND {_CHOSEN}
    """,
    # A text's writer is whoever first saved it.
    f"""
    UPDATE memories_revision revision SET written_by = (
        SELECT CASE number WHEN 1 THEN '' ELSE actor END FROM memories_revision
        WHERE memory_id = revision.memory_id AND content = revision.content ORDER BY number LIMIT 1
    )
    FROM memories_memory memory WHERE memory.id = revision.memory_id AND revision.number > 1 AND {_CHOSEN}
    """,
    f"""
    UPDATE memories_memory memory SET written_by = revision.written_by FROM memories_revision revision
    WHERE (revision.memory_id, revision.number) = (memory.id, memory.revision)
      AND revision.written_by <> '' AND {_CHOSEN}
    """,
]


def complete_histories(memory_ids: Sequence[UUID] | None = None) -> None:
    """Fill in what version 1 left out, for these memories or, with None, for all."""
    for statement in _STATEMENTS:
        execute(statement, {"ids": memory_ids})
