from typing import Any

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Invalid
from apps.memories import trust
from apps.memories.inputs import MemoryEdit, Move
from apps.memories.keys.merging import spell_out
from apps.memories.models import Action, Memory
from apps.memories.writing.changes import revise
from apps.memories.writing.locking import lock_memory


@atomic_write
def edit_memory(actor: Actor, edit: MemoryEdit) -> Memory:
    """Change the fields given. An edit that changes nothing makes no revision."""
    memory = lock_memory(actor, edit)
    trust.require_change(actor, memory)
    trust.refuse_chunk(memory)
    if edit.content not in (None, memory.content) and memory.type.accepts_merges:
        raise Invalid("A keyed memory's text follows its value. Store a new value under its key.", field="content")
    revise(actor, memory, Action.EDITED, edit.run_id, **_wanted(actor, memory, edit))
    return memory


@atomic_write
def move_memory(actor: Actor, move: Move) -> Memory:
    """Give a memory to another project, or make it team-wide."""
    actor.require(Role.CURATOR, "move memories between projects")
    memory = lock_memory(actor, move)
    trust.refuse_chunk(memory)
    if move.project and not memory.type.may_have_a_project:
        raise Invalid("Keys and the graph's facts are one for the whole team.", field="project")
    revise(actor, memory, Action.EDITED, project=move.project)
    return memory


def _wanted(actor: Actor, memory: Memory, edit: MemoryEdit) -> dict[str, Any]:
    wanted = edit.model_dump(include={"content", "metadata", "confidence", "paths"}, exclude_none=True)
    if edit.value is not None:
        if not memory.key:
            raise Invalid("Only a keyed memory has a value.", field="value")
        wanted |= {"value": edit.value, "content": spell_out(memory.key, edit.value)}
    if edit.tags is not None:
        wanted["tags"] = actor.scope.tags_to_write(edit.tags, current=memory.tags)
    if "expires_at" in edit.model_fields_set:
        wanted["expires_at"] = edit.expires_at
    return wanted
