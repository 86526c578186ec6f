"""Counting how often memories are handed out, off the request's path. A crash may lose a few counts."""

import threading
from collections import Counter
from collections.abc import Iterable, Mapping

from apps.core.background import send
from apps.core.database import array_literal, fetch
from apps.memories.models import Memory

FLUSH_SECONDS = 2

_counts: Counter[str] = Counter()
_guard = threading.Lock()


def note_access(memories: Iterable[Memory]) -> None:
    with _guard:
        was_empty = not _counts
        _counts.update(memory.pk.hex for memory in memories)
        if was_empty and _counts:
            timer = threading.Timer(FLUSH_SECONDS, _flush)
            timer.daemon = True
            timer.start()


def _flush() -> None:
    with _guard:
        counts = dict(_counts)
        _counts.clear()
    send("apps.memories.tasks.count_accesses", counts)


def add_accesses(counts: Mapping[str, int]) -> dict[str, int]:
    """Add the counts, and give back those of memories that a writer has locked.

    Waiting for them would hold up embedding.
    """
    held = fetch(
        """
        WITH free AS (SELECT id FROM memories_memory WHERE id = ANY(%(ids)s::uuid[]) FOR NO KEY UPDATE SKIP LOCKED),
        counted AS (
            UPDATE memories_memory memory
            SET access_count = access_count + access.count, last_accessed_at = now(), is_used = true
            FROM unnest(%(ids)s::uuid[], %(counts)s::int[]) AS access(id, count)
            WHERE memory.id = access.id AND memory.id = ANY(ARRAY(SELECT id FROM free))
        )
        SELECT id FROM memories_memory WHERE id = ANY(%(ids)s::uuid[]) EXCEPT SELECT id FROM free
        """,
        {"ids": array_literal(counts), "counts": array_literal(counts.values())},
    )
    return {id.hex: counts[id.hex] for (id,) in held}
