from collections.abc import Mapping

from django.db import IntegrityError

from apps.core.actor import Actor
from apps.core.database import atomic_write
from apps.core.errors import Conflict, Invalid
from apps.memories import trust
from apps.memories.indexing import index_entries
from apps.memories.inputs import MemoryEdit
from apps.memories.models import Action, Memory, Status
from apps.memories.writing import repeats
from apps.memories.writing.revisions import lock_memory, save_revision


@atomic_write
def edit_memory(actor: Actor, edit: MemoryEdit) -> Memory:
    """Change the fields given. An edit that changes nothing makes no revision."""
    memory = lock_memory(actor, edit)
    trust.require_change(actor, memory)
    trust.refuse_chunk(memory)
    changes = {name: value for name, value in _wanted(actor, memory, edit).items() if value != getattr(memory, name)}
    if not changes:
        return memory

    if "content" in changes and memory.key:
        raise Invalid("A keyed memory's text follows its value. Store a new value under its key.", field="content")
    save_changes(actor, memory, changes, Action.EDITED)
    return memory


def save_changes(actor: Actor, memory: Memory, changes: Mapping[str, object], action: Action) -> None:
    """Change a locked memory, and keep its fingerprint and the index in step."""
    has_new_text = changes.get("content", memory.content) != memory.content
    for name, value in changes.items():
        setattr(memory, name, value)
    memory.fingerprint = None if memory.current_status == Status.EXPIRED else repeats.fingerprint_of(memory)
    repeats.release_expired([memory.fingerprint])
    try:
        save_revision(actor, memory, action)
    except IntegrityError:
        raise Conflict("Another memory already says this, with the same tags. Delete one of the two.") from None
    if has_new_text:
        index_entries.index_changed(memory)


def _wanted(actor: Actor, memory: Memory, edit: MemoryEdit) -> dict[str, object]:
    wanted = edit.model_dump(include={"content", "metadata", "confidence"}, exclude_none=True)
    if edit.tags is not None:
        wanted["tags"] = actor.scope.tags_to_write(edit.tags, current=memory.tags)
    if "expires_at" in edit.model_fields_set:
        wanted["expires_at"] = edit.expires_at
    return wanted
