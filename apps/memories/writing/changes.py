"""The one way to write a memory: `create` and `revise`. Each does all that must follow.

The caller has checked what the writer may do, and holds the locks. Nothing else writes a versioned field.
"""

import json
from collections.abc import Sequence
from typing import Any

from django.db import IntegrityError
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from more_itertools import unique_everseen

from apps.core.actor import Actor
from apps.core.database import lock_rows
from apps.core.errors import Conflict
from apps.memories.fields import NAMES, SCREENED
from apps.memories.filters import CURATED, reachable
from apps.memories.history.revisions import drop_old_revisions, keep_revisions
from apps.memories.indexing import index_entries
from apps.memories.models import STAGED, Action, Judgement, Memory, Status
from apps.memories.review import flagging
from apps.memories.trust import require_one_owner
from apps.memories.writing import hooks, repeats
from apps.teams import audit
from apps.teams.credentials import holds_secret, refuse_secret_names, screened

_SAYS_THE_SAME = "{other} already says what memory {own} would, with the same tags. Delete one of the two."


def create(writer: Actor, drafts: Sequence[Memory]) -> list[Memory]:
    """Store drafts, each under its own `run_id`. Gives for each the draft itself, or the locked memory it repeats."""
    refuse_secret_names(writer.team_id, **{name: _distinct(drafts, name) for name in NAMES})
    with_secrets = [draft for draft in drafts if holds_secret(draft.text_fields)]
    for draft in with_secrets:
        vars(draft).update(_screened(writer, {name: getattr(draft, name) for name in SCREENED}))
        draft.has_secret = holds_secret(draft.text_fields)
    stored = repeats.insert_unless_repeated(drafts)
    new = [draft for draft, memory in zip(drafts, stored, strict=True) if memory is draft]
    # A staged chunk gets its first revision when its document is published.
    if shown := [memory for memory in new if memory.status != STAGED]:
        _record(writer, shown, Action.CREATED, run_id=None)
    if new:
        index_entries.index_new(writer.team_id, new)
    _tell_of_secrets(writer, [draft for draft in with_secrets if draft in new])
    return stored


def revise(
    writer: Actor, memory: Memory, action: Action, run_id: str = "", *, restores: int | None = None, **fields: Any
) -> None:
    """Give a locked memory these values. No change makes no revision, unless it `restores` one or answers a flag."""
    wanted = _differing(memory, fields)
    refuse_secret_names(writer.team_id, run_id=run_id, **{name: wanted[name] for name in NAMES if name in wanted})
    brings_secret = holds_secret([wanted.get(name) for name in SCREENED])
    changes = _differing(memory, _screened(writer, wanted)) if brings_secret else wanted
    settles_flags = bool(memory.flagged_as) and flagging.is_answer(writer, action, changes)
    if not (changes or restores or settles_flags):
        return
    if changes.keys() & {"content", "value"} and restores is None:
        changes["written_by"] = writer.name
    was_in_force = memory.is_in_force
    if brings_secret and not memory.has_secret:
        _tell_of_secrets(writer, [memory])

    if "content" in changes:
        for hook in hooks.before_rewording:
            hook(memory, changes["content"], action)
    for name, value in changes.items():
        setattr(memory, name, value)
    if "value" in changes and memory.type.has_dated_values and "occurred_at" not in fields:
        memory.occurred_at, memory.source = timezone.now(), ""
    if settles_flags:
        flagging.settle(memory)
    elif restores:
        flagging.reopen(memory, since_revision=restores)
    _save(writer, memory)
    _record(writer, [memory], action, run_id, restores)
    drop_old_revisions(memory)
    if "project" in changes:
        index_entries.index_moved(memory.team_id, [memory], memory.project)
    if "content" in changes:
        index_entries.index_changed(memory)
        # These judgements were about the earlier text.
        Judgement.objects.filter(Q(memory=memory) | Q(other=memory)).delete()
    if memory.is_in_force and not was_in_force and memory.supersedes_id:
        for older in reachable(writer).select_for_update(no_key=True).filter(pk=memory.supersedes_id):
            supersede(writer, older, memory, run_id)


def revise_chunks(writer: Actor, chunks: QuerySet[Memory], action: Action, run_id: str = "", **fields: object) -> None:
    """`revise` for many chunks at once. It must not change their text, and leaves the audit entry to the caller."""
    refuse_secret_names(writer.team_id, tags=fields.get("tags"))
    fields = _screened(writer, fields)
    ids = lock_rows(chunks)
    Memory.objects.filter(pk__in=ids).update(**fields, revision=F("revision") + 1, updated_at=timezone.now())
    keep_revisions(writer, ids, action, run_id)
    if "project" in fields:
        index_entries.index_moved(writer.team_id, Memory.objects.filter(pk__in=ids), str(fields["project"]))


def supersede(writer: Actor, older: Memory, newer: Memory, run_id: str = "") -> None:
    """End a locked memory in favour of another. It can have only one successor."""
    require_one_owner(older, newer.end_user)
    ended_it = Q(pk=older.successor_id) & ~Q(status=Status.REJECTED)
    is_in_force_over_it = Q(supersedes=older, status=Status.ACTIVE) & CURATED
    if rival := Memory.objects.filter(ended_it | is_in_force_over_it).exclude(pk=newer.pk).first():
        name = _name_of(writer, rival)
        raise Conflict(f"{name} has superseded memory {older.pk} already. Supersede that one instead.")
    if older.status != Status.REJECTED:
        revise(writer, older, Action.SUPERSEDED, run_id, status=Status.SUPERSEDED, successor_id=newer.pk)


def _distinct(drafts: Sequence[Memory], field: str) -> list[object]:
    return list(unique_everseen((getattr(draft, field) for draft in drafts), key=str))


def _screened(writer: Actor, fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {name: screened(writer.team_id, fields[name], name) for name in SCREENED if name in fields}


def _tell_of_secrets(writer: Actor, memories: Sequence[Memory]) -> None:
    if not memories:
        return
    for hook in hooks.secret_found:
        hook(writer, memories)


def _differing(memory: Memory, fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if not _is_same(value, getattr(memory, name))}


def _is_same(first: object, second: object) -> bool:
    """Unlike ==, this tells true from 1 in JSON."""
    if first == second and isinstance(first, int | float | list | dict):
        return json.dumps(first, sort_keys=True) == json.dumps(second, sort_keys=True)
    return first == second


def _save(writer: Actor, memory: Memory) -> None:
    memory.revision += 1
    memory.updated_at = timezone.now()
    memory.has_secret = holds_secret(memory.text_fields)
    memory.fingerprint = repeats.fingerprint_of(memory)
    repeats.release_expired([memory.fingerprint])
    if memory.fingerprint and (other := repeats.duplicate_of(memory)) and other != memory:
        raise Conflict(_SAYS_THE_SAME.format(other=_name_of(writer, other), own=memory.pk))
    try:
        memory.save(force_update=True)
    except IntegrityError:  # Another transaction has just stored the same text.
        raise Conflict(_SAYS_THE_SAME.format(other="Another memory", own=memory.pk)) from None


def _name_of(writer: Actor, memory: Memory) -> str:
    return f"Memory {memory.pk}" if writer.reaching_end_users().scope.admits(memory) else "Another memory"


def _record(
    writer: Actor, memories: Sequence[Memory], action: Action, run_id: str | None, restores: int | None = None
) -> None:
    ids = [memory.pk for memory in memories]
    keep_revisions(writer, ids, action, run_id, restores)
    audit.record(writer, f"memory.{action}", ids)
    for hook in hooks.after_revision:
        hook(writer, memories)
