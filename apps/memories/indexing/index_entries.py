"""Keeping the index in step with memories."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from apps.core.actor import Actor, Role
from apps.core.background import send_after_commit
from apps.core.database import atomic_write
from apps.index import entries, jobs
from apps.index.models import EmbeddingJob
from apps.index.partitions import key_of
from apps.index.texts import Text
from apps.memories.filters import reachable
from apps.memories.inputs import MemoryReference, SeenMemory
from apps.memories.models import Memory
from apps.memories.writing.locking import lock_memory
from apps.teams import audit

_MOST_WORKERS_WOKEN = 4


def texts_of(memories: Iterable[Memory]) -> dict[UUID, Text]:
    return {
        memory.pk: Text(memory.searchable_text, bool(memory.end_user), key_of(memory.project)) for memory in memories
    }


def index_new(team_id: int, memories: Sequence[Memory]) -> None:
    entries.add_texts(team_id, texts_of(memories))
    wake_workers(len(memories))


def index_changed(memory: Memory) -> None:
    if memory.type.accepts_merges:
        entries.revise_texts(memory.team_id, texts_of([memory]))
    else:
        entries.remove_texts(memory.team_id, [memory.pk])
        index_new(memory.team_id, [memory])


def index_moved(team_id: int, memories: Iterable[Memory], project: str) -> None:
    entries.move_texts(team_id, texts_of(memories), key_of(project))


@atomic_write
def retry_failed(actor: Actor) -> int:
    actor.require(Role.CURATOR, "retry embedding")
    retried = jobs.retry(EmbeddingJob.objects.filter(memory_id__in=reachable(actor).values("pk")))
    wake_workers(retried)
    return retried


@atomic_write
def embed_again(actor: Actor, reference: MemoryReference) -> None:
    """Queue a memory to be embedded again. Its old vectors serve until the new ones are saved."""
    actor.require(Role.CURATOR, "embed a memory again")
    memory = lock_memory(actor, SeenMemory(id=reference.id))
    entries.revise_texts(actor.team_id, texts_of([memory]))
    audit.record(actor, "memory.reindexed", [memory.pk])


def wake_workers(job_count: int = _MOST_WORKERS_WOKEN * jobs.BATCH_SIZE) -> None:
    for _ in range(min(-(-job_count // jobs.BATCH_SIZE), _MOST_WORKERS_WOKEN)):
        send_after_commit("apps.memories.tasks.embed_pending")
