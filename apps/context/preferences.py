"""An end user's lasting preferences, which apply to tasks that never name them."""

from collections import Counter
from dataclasses import replace

from more_itertools import flatten, unique_everseen

from apps.context.choice import ALWAYS, Choice, Chosen, Section
from apps.core.database import fetch
from apps.index.keywords import WRITTEN_TERMS
from apps.memories.memory_types import CHUNK, MESSAGE, PREFERENCE, USER_ROLES
from apps.search.hits import load_memories
from apps.search.pools import Pool

#: This many preferences get room in the budget before most of the memories that bear on the task.
_EARLY_PREFERENCES = 12
_PREFERENCES_READ = 200
_USES_OF_A_ROUTINE_TERM = 4
#: This many of the memories that bear on the task get room before any preference does.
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
        SELECT id::text, kind, (SELECT {WRITTEN_TERMS} FROM index_termlist WHERE memory_id = memories_memory.id)
        FROM memories_memory WHERE {pool.where} AND ({_LASTING})
        ORDER BY occurred_at DESC LIMIT {_PREFERENCES_READ}
        """,
        pool.params,
    )
    ranked = _distinctive_first({id: terms for id, _, terms in rows})
    # A preference known by its wording may be dropped. One stored with the kind `preference` is kept, but may get room
    # last.
    stored_as_such = {id for id, kind, _ in rows if kind == PREFERENCE}
    early, late = ranked[:_EARLY_PREFERENCES], ranked[_EARLY_PREFERENCES:]
    lasting = load_memories(early + [id for id in late if id in stored_as_such])

    as_hit = {each.memory: each for each in relevant}
    chosen = {}
    for memory in unique_everseen(lasting, key=lambda memory: memory.content):
        hit = as_hit.get(memory) or Chosen(memory, Section.END_USER, ALWAYS, _IS_LASTING)
        chosen[memory] = replace(hit, chance=ALWAYS, reason=_IS_LASTING)
    in_order = dict.fromkeys([*list(as_hit)[:_RELEVANT_FIRST], *list(chosen)[:_EARLY_PREFERENCES], *as_hit, *chosen])
    return [chosen.get(memory) or as_hit[memory] for memory in in_order]


def _distinctive_first(terms_by_id: dict[str, list[int]]) -> list[str]:
    """A dozen complaints in nearly the same words must not push out the one mention of an allergy."""
    uses = Counter(flatten(terms_by_id.values()))

    def is_routine(id: str) -> bool:
        return 2 * sum(uses[term] >= _USES_OF_A_ROUTINE_TERM for term in terms_by_id[id]) > len(terms_by_id[id])

    return sorted(terms_by_id, key=is_routine)
