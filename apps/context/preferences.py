"""An end user's lasting preferences, which apply to tasks that never name them."""

from more_itertools import unique_everseen

from apps.context.choice import ALWAYS, Choice, Chosen, Section
from apps.core.database import fetch
from apps.memories.sorts import CHUNK, MESSAGE, PREFERENCE, USER_ROLES
from apps.search.hits import load_memories
from apps.search.pools import Pool

_MOST_PREFERENCES = 12
#: So many of the memories that bear on the task get room before the preferences, which may not.
_RELEVANT_FIRST = 3
_IS_LASTING = "It is one of the end user's lasting preferences, which are told with every task."
# A message counts only if the end user said it, and about themselves.
_LASTING = f"""
    kind = '{PREFERENCE}' OR kind <> '{CHUNK}' AND (
        SELECT sets_a_rule
            AND (kind <> '{MESSAGE}' OR is_personal AND lower(coalesce(nullif(role, ''), author)) IN {USER_ROLES})
        FROM index_termlist WHERE memory_id = memories_memory.id
    )
"""


def with_preferences(relevant: Choice, pool: Pool) -> Choice:
    rows = fetch(
        f"""
        SELECT id::text FROM memories_memory WHERE {pool.where} AND ({_LASTING})
        ORDER BY occurred_at DESC LIMIT {_MOST_PREFERENCES}
        """,
        pool.params,
    )
    as_hit = {each.memory: each for each in relevant}
    chosen = {}
    for memory in unique_everseen(load_memories([id for (id,) in rows]), key=lambda memory: memory.content):
        may_update = as_hit[memory].may_update if memory in as_hit else frozenset()
        chosen[memory] = Chosen(memory, Section.END_USER, ALWAYS, _IS_LASTING, may_update)
    in_order = dict.fromkeys([*list(as_hit)[:_RELEVANT_FIRST], *chosen, *as_hit])
    return [chosen.get(memory) or as_hit[memory] for memory in in_order]
