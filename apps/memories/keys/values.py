"""Keyed memories: exact values that many agents can update at once."""

import operator
from collections.abc import Collection
from functools import reduce
from typing import Annotated, Any

from django.db.models import Q, QuerySet
from pydantic import Field, ValidationInfo, field_validator

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write, lock
from apps.core.end_users import NOBODY
from apps.core.errors import Conflict, Forbidden, NotFound
from apps.core.inputs import Fraction, Input, Name, OptionalName, Tags, check_result, lenient
from apps.core.paging import Paging
from apps.core.text import fold_case, storable
from apps.memories import trust
from apps.memories.filters import CURATED, active_matching, with_status
from apps.memories.inputs import AnyTier, KeyValue, MemoryFilter, NewMemory, Scope, WritableKind
from apps.memories.keys.merging import MergeStrategy, merged, spell_out
from apps.memories.models import WAS_REVERTED, Action, KeyScope, Memory, Status, Tier
from apps.memories.stats.access import note_access
from apps.memories.writing.changes import create, revise
from apps.memories.writing.erasing import erase
from apps.memories.writing.locking import check_revision, lock_memories, require_seen
from apps.memories.writing.storing import draft_memory
from apps.teams.credentials import screened
from apps.teams.idempotency import Retriable, is_retry

DEFAULT_KIND = "insight"
_CURATED_BY_THE_TEAM = CURATED & with_status(Status.ACTIVE) & Q(end_user=NOBODY)
#: The fields that are reset when a rejected, superseded or expired key is written again.
_AFRESH: dict[str, Any] = {
    "status": Status.ACTIVE,
    "tier": Tier.PROPOSED,
    "expires_at": None,
    "rejection_reason": "",
    "successor_id": None,
    "is_pinned": False,
}

AnyMerge = Annotated[MergeStrategy, lenient(str.lower)]


class KeySpace(Input):
    scope: Scope = KeyScope.WORKFLOW
    workflow_id: OptionalName = Field("", validate_default=True)

    @field_validator("workflow_id")
    @classmethod
    def _as_the_scope_needs(cls, workflow_id: str, info: ValidationInfo) -> str:
        if info.data.get("scope") != KeyScope.WORKFLOW:
            return ""
        if not workflow_id.strip():
            raise ValueError("The workflow scope needs it. Give one, or use the workspace scope.")
        return workflow_id


class KeyReference(KeySpace):
    key: Name


class KeyedValue(KeyReference, Retriable):
    """Where the key exists, fields left out stay as they are."""

    value: KeyValue
    merge: AnyMerge = MergeStrategy.OVERWRITE
    kind: WritableKind | None = None
    confidence: Fraction | None = None
    tier: AnyTier | None = None
    tags: Tags | None = None
    run_id: OptionalName = ""
    #: 0 for a key that must be new.
    expected_revision: int | None = None


def recall(actor: Actor, reference: KeyReference) -> Memory | None:
    found = list(_named(reference).filter(active_matching(actor, MemoryFilter()))[:1])
    note_access(found)
    return next(iter(found), None)


def list_workflows(actor: Actor, wanted: MemoryFilter, paging: Paging) -> list[str]:
    """The ids of the workflows that have a matching key, in order. `paging.after` is a workflow's id."""
    keys = Memory.objects.filter(active_matching(actor, wanted)).exclude(key="")
    later = keys.filter(workflow_id__gt=storable(paging.after or ""))
    return list(later.order_by("workflow_id").values_list("workflow_id", flat=True).distinct()[: paging.first])


def is_taken(actor: Actor, reference: KeyReference) -> bool:
    return _named(reference).filter(actor.scope.owners()).exclude(WAS_REVERTED).exists()


@atomic_write
def store_keyed(actor: Actor, write: KeyedValue, **own_fields: Any) -> Memory:
    """`own_fields` are those that only some sorts of key have, such as a profile field's date."""
    trust.require_tier(actor, write.tier or Tier.PROPOSED)
    is_repeated = is_retry(actor, write)
    write = write.model_copy(update={"value": screened(actor.team_id, write.value, "value", name=write.key)})
    if actor.end_user and _named(write).filter(_CURATED_BY_THE_TEAM, team_id=actor.team_id).exists():
        raise Forbidden("The team has curated this key, and its value holds for everyone. Choose another.", field="key")
    _lock_name(actor, write)
    memory = _named(write).filter(**actor.scope.own).select_for_update(no_key=True).first()
    if memory and not actor.scope.admits(memory):
        raise Conflict("Is taken by a memory that you cannot see. Choose another key.", field="key")
    if is_repeated:
        if memory is None:
            raise NotFound("This write was made already, and the key has been deleted since.", field="key")
        return memory
    return _merge_into(actor, memory, write, own_fields) if memory else _create(actor, write, own_fields)


@atomic_write
def delete_keyed(actor: Actor, reference: KeyReference) -> int:
    actor.require(Role.AGENT, "delete memories")
    own_first = _named(reference).filter(actor.scope.filter(Memory)).order_by("-end_user")
    memory = own_first.select_for_update(no_key=True).first()
    if memory is None:
        raise NotFound("No memory has this key.", field="key")
    trust.require_change(actor, memory)
    return erase(actor, [memory.pk])


def lock_keys(actor: Actor, references: Collection[KeyReference]) -> None:
    """For a transaction that writes several keys, in whatever order."""
    for reference in sorted(references, key=lambda each: (each.workflow_id, each.key)):
        _lock_name(actor, reference)
    if references:
        named = reduce(operator.or_, (Q(workflow_id=each.workflow_id, key=each.key) for each in references))
        lock_memories(Memory.objects.exclude(key="").filter(named, **actor.scope.own))


def _lock_name(actor: Actor, reference: KeyReference) -> None:
    """A row's lock would not cover a key's first write."""
    lock("key", actor.team_id, actor.end_user, reference.workflow_id, reference.key)


def _named(reference: KeyReference) -> QuerySet[Memory]:
    return Memory.objects.exclude(key="").filter(workflow_id=reference.workflow_id, key=reference.key)


def _create(actor: Actor, write: KeyedValue, own_fields: dict[str, Any]) -> Memory:
    check_revision(write.expected_revision, 0)
    value = merged(write.merge, None, write.value)
    given = write.model_dump(include={"kind", "confidence", "tier", "tags", "run_id"}, exclude_none=True)
    new = NewMemory(**{"kind": DEFAULT_KIND, **given, **own_fields}, content=spell_out(write.key, value))
    [memory] = create(actor, [draft_memory(actor, new, key=write.key, workflow_id=write.workflow_id, value=value)])
    return memory


def _merge_into(actor: Actor, memory: Memory, write: KeyedValue, own_fields: dict[str, Any]) -> Memory:
    is_in_use = memory.current_status == Status.ACTIVE
    if is_in_use and memory.is_curated and not actor.has(Role.CURATOR):
        raise Forbidden("Only a curator changes a curated key. Store your value under another.", field="key")
    if is_in_use or write.expected_revision:
        require_seen(memory, write.expected_revision)
    value = merged(write.merge, memory.value if is_in_use else None, write.value)
    check_result(value, "The merged value")
    content = spell_out(write.key, value)
    if _stays_rejected(memory, write, content):
        return memory

    fields = {} if is_in_use else dict(_AFRESH)
    fields |= write.model_dump(include={"kind", "confidence", "tier"}, exclude_none=True)
    if write.tags is not None:
        # A writer may add tags to someone else's key but not remove any, since that would hide it from its other
        # writers.
        kept = [] if trust.may_change(actor, memory) else actor.tags_of(memory)
        fields["tags"] = actor.scope.tags_to_write([*write.tags, *kept], current=memory.tags)
    is_confirmation = is_in_use and memory.type.has_dated_values and content == memory.content
    action = Action.REPEATED if is_confirmation else Action.EDITED
    revise(actor, memory, action, write.run_id, content=content, value=value, **fields, **own_fields)
    return memory


def _stays_rejected(memory: Memory, write: KeyedValue, content: str) -> bool:
    is_proposed_again = write.tier in (None, Tier.PROPOSED) and fold_case(content) == fold_case(memory.content)
    return is_proposed_again and memory.status == Status.REJECTED and not memory.was_reverted
