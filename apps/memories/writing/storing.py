"""Storing new memories, and folding the ones that repeat."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.utils import timezone

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.memories import trust
from apps.memories.indexing import index_entries
from apps.memories.inputs import DEFAULT_CONFIDENCE, NewMemories, NewMemory, SeenMemory
from apps.memories.models import Action, Memory, Status, Tier, as_peers
from apps.memories.review.promoting import end_superseded, move_to_tier
from apps.memories.writing import repeats
from apps.memories.writing.revisions import lock_memory, record_revisions, save_revision
from apps.teams.agents import agent_meant, writing_as


@dataclass(frozen=True)
class Stored:
    memory: Memory
    #: False where the write repeated an existing memory.
    created: bool


def store_memory(actor: Actor, new: NewMemory) -> Stored:
    return store_memories(actor, NewMemories(inputs=[new]))[0]


@atomic_write
def store_memories(actor: Actor, batch: NewMemories) -> list[Stored]:
    """Store all or none, and answer in the order given."""
    actor.require(Role.AGENT, "write memories")
    writers = {agent_id: writing_as(actor, agent_id) for agent_id in {new.agent_id for new in batch.inputs}}
    drafts = [draft_memory(writers[new.agent_id], new) for new in batch.inputs]
    holders = _insert_unless_repeated(drafts)

    results = [Stored(memory := holders[draft.fingerprint or draft.pk], memory is draft) for draft in drafts]
    record_new(actor, [result.memory for result in results if result.created])
    for new, result in zip(batch.inputs, results, strict=True):
        writer = writers[new.agent_id]
        if not result.created:
            repeat(writer, result.memory, new)
        if new.supersedes:
            _supersede(writer, result.memory, new.supersedes)
    as_peers([result.memory for result in results])
    return results


def draft_memory(writer: Actor, new: NewMemory) -> Memory:
    """An unsaved memory, within what the writer may write."""
    trust.require_tier(writer, new.tier)
    now = timezone.now()
    memory = Memory(
        team_id=writer.team_id,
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
        expires_at=new.expires_at,
        occurred_at=new.occurred_at or now,
        created_at=now,
        updated_at=now,
    )
    memory.fingerprint = repeats.fingerprint_of(memory)
    return memory


def record_new(actor: Actor, memories: Sequence[Memory]) -> None:
    """What follows every insert: the first revision, the audit entry and the index."""
    if memories:
        record_revisions(actor, memories, Action.CREATED)
        index_entries.index_new(actor.team_id, memories)


def _insert_unless_repeated(drafts: Sequence[Memory]) -> dict[UUID, Memory]:
    """By fingerprint (or id, if it has none): each draft now inserted, or else the locked memory it repeats."""
    waiting = {draft.fingerprint or draft.pk: draft for draft in reversed(drafts)}
    holders: dict[UUID, Memory] = {}
    while waiting:  # A second round is needed only if a holder is deleted between these statements.
        repeats.release_expired(draft.fingerprint for draft in waiting.values())
        # In key order, so that two batches cannot each wait for the other.
        Memory.objects.bulk_create([waiting[key] for key in sorted(waiting)], ignore_conflicts=True)
        ours = Memory.objects.filter(pk__in=[draft.pk for draft in waiting.values()]).values_list("pk", "fingerprint")
        holders |= {key: waiting.pop(key) for key in (fingerprint or pk for pk, fingerprint in ours)}
        for memory in Memory.objects.filter(fingerprint__in=list(waiting)).order_by("pk").select_for_update():
            key = memory.fingerprint or memory.pk
            holders[key] = memory
            del waiting[key]
    return holders


def repeat(writer: Actor, memory: Memory, new: NewMemory) -> None:
    """What a write does to the locked memory that it turns out to repeat."""
    if memory.status == Status.REJECTED:
        return
    if memory.proposed_by == writer.name and trust.may_change(writer, memory):
        memory.access_count += 1
        memory.last_accessed_at = timezone.now()
        if new.confidence in (None, memory.confidence):
            memory.save(update_fields=["access_count", "last_accessed_at"])
        else:
            memory.confidence = new.confidence or 0.0
            save_revision(writer, memory, Action.REPEATED, new.run_id)
    if new.tier != Tier.PROPOSED and not memory.is_curated:
        move_to_tier(writer, memory, new.tier)


def _supersede(writer: Actor, memory: Memory, older_id: UUID) -> None:
    """End the older memory now if the writer may change it, and otherwise when this one is promoted."""
    older = lock_memory(writer, SeenMemory(id=older_id), field="supersedes")
    if older == memory or memory.status != Status.ACTIVE:
        return
    if trust.may_change(writer, memory):
        memory.supersedes = older
        memory.save(update_fields=["supersedes"])
    if trust.may_change(writer, older):
        end_superseded(writer, older)
