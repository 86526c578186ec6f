"""Storing new memories, and folding the ones that repeat."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import NotFound
from apps.core.prefetching import prefetch_together
from apps.memories import trust
from apps.memories.filters import id_meant, reachable
from apps.memories.inputs import DEFAULT_CONFIDENCE, NewMemories, NewMemory, SeenMemory
from apps.memories.models import Action, Memory, Status, Tier
from apps.memories.review.promoting import move_to_tier
from apps.memories.writing import repeats
from apps.memories.writing.changes import create, revise, supersede
from apps.memories.writing.locking import lock_memories, lock_memory
from apps.teams.agents import agent_meant, writing_as

STAYS_REJECTED = "A curator has rejected this, so it stays out of use."
_WAITS = (
    "This waits for a curator. The memory that it supersedes stays in use until they promote this one,"
    " and agents are told both."
)
_NOT_RECORDED = (
    "This repeats a memory that you may not change, so the one that it would supersede stays in use."
    " Flag that one as outdated."
)
_OTHER_PROJECTS_LOSE_IT = (
    "This belongs to one project, and the memory that it supersedes is told elsewhere too."
    " If it holds for every project, store it as team-wide."
)
_PATHS_NOT_ADDED = "This repeats a memory that is curated or someone else's, so its paths stay as they are."


@dataclass(frozen=True)
class Stored:
    memory: Memory
    #: False where the write repeated an existing memory.
    created: bool
    #: Set where the write did less than it asked for.
    warning: str = ""


def store_memory(actor: Actor, new: NewMemory) -> Stored:
    return store_memories(actor, NewMemories(inputs=[new]))[0]


@atomic_write
def store_memories(actor: Actor, batch: NewMemories) -> list[Stored]:
    """Store all or none, and answer in the order given."""
    actor.require(Role.AGENT, "write memories")
    writers = {agent_id: writing_as(actor, agent_id) for agent_id in {new.agent_id for new in batch.inputs}}
    drafts = [draft_memory(writers[new.agent_id], new) for new in batch.inputs]
    if older_ids := {draft.supersedes_id for draft in drafts} - {None}:
        to_lock = Memory.objects.filter(Q(pk__in=older_ids) | repeats.duplicating_any_of(drafts))
        if not older_ids <= set(lock_memories(to_lock)):
            raise NotFound("No memory has this id.", field="supersedes")
    stored = create(actor, drafts)
    outcomes = []
    for new, draft, memory in zip(batch.inputs, drafts, prefetch_together(stored), strict=True):
        writer = writers[new.agent_id]
        if memory is not draft:
            repeat(writer, memory, new)
        warning = STAYS_REJECTED if memory.status == Status.REJECTED else ""
        if draft.supersedes_id and draft.supersedes_id != memory.pk and memory.status == Status.ACTIVE:
            warning = _supersede_if_allowed(writer, memory, draft.supersedes_id, new.run_id)
        outcomes.append(_outcome(actor, draft, memory, " ".join(filter(None, [warning, *_shortfalls(draft, memory)]))))
    return outcomes


def _shortfalls(draft: Memory, memory: Memory) -> Iterator[str]:
    if draft.project and draft.supersedes and draft.supersedes.project != draft.project:
        yield _OTHER_PROJECTS_LOSE_IT
    if memory.status == Status.ACTIVE and not set(draft.paths) <= set(memory.paths):
        yield _PATHS_NOT_ADDED


def _outcome(actor: Actor, draft: Memory, memory: Memory, warning: str) -> Stored:
    if memory is draft or actor.scope.admits(memory):
        return Stored(memory, memory is draft, warning)
    # The draft repeats another's unreviewed memory, which this actor may not read, so only the draft goes back.
    draft.pk, draft.status = memory.pk, memory.status
    return Stored(draft, False, warning)


def find_repeated(actor: Actor, new: NewMemory) -> Memory | None:
    return repeats.duplicate_of(draft_memory(actor, new))


@atomic_write
def apply_to_repeated(actor: Actor, seen: SeenMemory, new: NewMemory) -> Memory:
    """Deliberately give the memory that `new` repeats every detail of `new`, and lift any rejection."""
    trust.require_tier(actor, new.tier)
    memory = lock_memory(actor, seen)
    trust.require_change(actor, memory)
    action = Action.EDITED if new.tier == Tier.PROPOSED else Action.PROMOTED
    revise(actor, memory, action, new.run_id, **details_to_apply(new))
    return memory


def details_to_apply(new: NewMemory) -> dict[str, Any]:
    given = new.model_dump(
        include={"tier", "source", "metadata", "confidence", "expires_at", "paths"}, exclude_defaults=True
    )
    return given | {"status": Status.ACTIVE, "rejection_reason": ""}


def draft_memory(writer: Actor, new: NewMemory, **own_fields: object) -> Memory:
    """An unsaved memory, within what the writer may write. `own_fields` are those of its sort."""
    trust.require_tier(writer, new.tier)
    older = None
    if new.supersedes:
        if not (older := reachable(writer).filter(pk=id_meant(writer, new.supersedes, "supersedes")).first()):
            raise NotFound("No memory has this id.", field="supersedes")
        trust.require_one_owner(older, writer.end_user)
        trust.refuse_to_supersede_profile_field(older)
    now = timezone.now()
    memory = Memory(
        **writer.scope.own,
        content=new.content,
        kind=new.kind,
        tier=new.tier,
        tags=writer.scope.tags_to_write(new.tags),
        metadata=new.metadata,
        confidence=DEFAULT_CONFIDENCE if new.confidence is None else new.confidence,
        agent_id=agent_meant(writer, new.agent_id),
        source=new.source,
        author=new.author,
        thread=new.thread,
        run_id=new.run_id,
        proposed_by=writer.name,
        supersedes=older,
        paths=new.paths,
        expires_at=new.expires_at,
        occurred_at=new.occurred_at or now,
        created_at=now,
        updated_at=now,
    )
    vars(memory).update(own_fields)
    if memory.type.may_have_a_project and not new.team_wide:
        memory.project = writer.project
    return memory


def repeat(writer: Actor, memory: Memory, new: NewMemory) -> None:
    """Apply a write to the locked memory that it turns out to duplicate."""
    if memory.status == Status.REJECTED or not trust.may_change(writer, memory):
        return
    changes: dict[str, Any] = {}
    if memory.proposed_by == writer.name:
        memory.access_count += 1
        memory.last_accessed_at, memory.is_used = timezone.now(), True
        memory.save(update_fields=["access_count", "last_accessed_at", "is_used"])
        changes = new.model_dump(include={"confidence", "expires_at"}, exclude_none=True)
        # If the same rule is stored again for other files, it applies to both sets of files.
        changes["paths"] = list(dict.fromkeys([*memory.paths, *new.paths]))[-limits.PATTERNS :]
        if new.occurred_at and memory.type.deduplicates:
            changes["occurred_at"] = max(new.occurred_at, memory.occurred_at)
    if new.supersedes and (older_id := id_meant(writer, new.supersedes)) != memory.pk:
        changes["supersedes_id"] = older_id
    is_promoted = new.tier != Tier.PROPOSED and not memory.is_curated
    if is_promoted and memory.proposed_by != writer.name:
        # The curator has not seen what else the proposal holds or asks for, so none of that may become trusted.
        sent = new.model_dump(include={"expires_at", "metadata", "source", "paths"})
        confidence = DEFAULT_CONFIDENCE if new.confidence is None else new.confidence
        changes = {**sent, "confidence": confidence, "supersedes_id": None} | changes
    revise(writer, memory, Action.REPEATED, new.run_id, **changes)
    if is_promoted:
        move_to_tier(writer, memory, new.tier, new.run_id)


def _supersede_if_allowed(writer: Actor, memory: Memory, older_id: UUID, run_id: str) -> str:
    """End the older memory now if the writer may change it. Otherwise give a warning that says why it stays."""
    older = lock_memory(writer, SeenMemory(id=older_id), field="supersedes")
    if trust.may_change(writer, older):
        supersede(writer, older, memory, run_id)
    if older.status != Status.ACTIVE:
        return ""
    return _WAITS if memory.supersedes_id == older.pk else _NOT_RECORDED
