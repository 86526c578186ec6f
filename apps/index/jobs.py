"""The embedding queue. It lives in Postgres, so losing the broker or a worker loses no work."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, Min, OuterRef, QuerySet
from django.utils import timezone

from apps.core.database import execute
from apps.core.ids import new_id
from apps.index.models import EmbeddingJob, Space

BATCH_SIZE = 32
LEASE = timedelta(seconds=60)
MOST_ATTEMPTS = 5
SHORTEST_WAIT = timedelta(seconds=2)
LONGEST_WAIT = timedelta(seconds=30)

_ENQUEUE = """
    INSERT INTO index_embeddingjob AS job (memory_id, space_id, is_bulk, queued_at, due_at, attempts, error)
    SELECT memory_id, space_id, %(bulk)s, %(now)s, %(due)s, 0, ''
    FROM unnest(%(memories)s::uuid[]) memory_id, unnest(%(spaces)s::bigint[]) space_id
    ON CONFLICT (memory_id, space_id) DO UPDATE
    SET due_at = least(job.due_at, excluded.due_at), claim = NULL, attempts = 0, error = ''
"""


@dataclass(frozen=True)
class Batch:
    space: Space
    claim: UUID
    memory_ids: list[UUID]

    def jobs(self, memory_ids: Collection[UUID]) -> QuerySet[EmbeddingJob]:
        """Those still held: an edit, a deletion or another worker takes a job away."""
        return EmbeddingJob.objects.filter(memory_id__in=memory_ids, claim=self.claim)


def enqueue(spaces: Sequence[Space], memory_ids: Collection[UUID], delay: timedelta = timedelta()) -> None:
    """A memory has one job however often it changes, due at the earliest time asked for."""
    now = timezone.now()
    params = {"memories": list(memory_ids), "spaces": [space.pk for space in spaces], "now": now, "due": now + delay}
    execute(_ENQUEUE, params | {"bulk": len(memory_ids) > BATCH_SIZE})


def _due() -> QuerySet[EmbeddingJob]:
    return EmbeddingJob.objects.filter(due_at__lte=timezone.now())


def any_due() -> bool:
    return _due().exists()


def claim_batch() -> Batch | None:
    """Teams take turns at random, so that one's bulk load cannot starve another."""
    for space in Space.objects.filter(Exists(_due().filter(space=OuterRef("pk")))).order_by("?"):
        if batch := _claim_from(space):
            return batch
    return None


@transaction.atomic
def _claim_from(space: Space) -> Batch | None:
    in_turn = _due().filter(space=space).order_by("is_bulk", "due_at").select_for_update(skip_locked=True)
    jobs = list(in_turn[:BATCH_SIZE])
    # A text that has been through a failure or a worker's death goes alone, in case it is the cause.
    jobs = jobs[:1] if jobs and jobs[0].attempts > 1 else [job for job in jobs if job.attempts <= 1]
    if not jobs:
        return None
    claimed = EmbeddingJob.objects.filter(pk__in=[job.pk for job in jobs])
    if jobs[0].attempts >= MOST_ATTEMPTS:
        claimed.update(due_at=None, claim=None, error="A worker stopped each time it took this text.")
        return _claim_from(space)
    claim = new_id()
    claimed.update(claim=claim, due_at=timezone.now() + LEASE, attempts=F("attempts") + 1)
    return Batch(space, claim, [job.memory_id for job in jobs])


def record_failures(batch: Batch, errors: Mapping[UUID, str]) -> None:
    """The texts are at fault: each is tried again after a growing wait, and then given up."""
    for job in batch.jobs(errors):
        due_at = timezone.now() + SHORTEST_WAIT * job.attempts if job.attempts < MOST_ATTEMPTS else None
        batch.jobs([job.memory_id]).update(due_at=due_at, claim=None, error=errors[job.memory_id])


@transaction.atomic
def record_outage(batch: Batch, error: str) -> None:
    """The embedder is at fault: no attempt counts, and the space waits longer as the outage goes on."""
    now, held = timezone.now(), batch.jobs(batch.memory_ids)
    since = held.aggregate(since=Min("queued_at"))["since"] or now
    due_at = now + min(max((now - since) / 4, SHORTEST_WAIT), LONGEST_WAIT)
    held.update(due_at=due_at, claim=None, error=error, attempts=F("attempts") - 1)
    waiting = _due().filter(space=batch.space).select_for_update(skip_locked=True)
    EmbeddingJob.objects.filter(pk__in=waiting.values("pk")).update(due_at=due_at, error=error)


def retry(jobs: QuerySet[EmbeddingJob]) -> int:
    now = timezone.now()
    return jobs.filter(due_at=None).update(queued_at=now, due_at=now, attempts=0, error="")


def backlog_age() -> timedelta:
    """How long the oldest job that has not failed has been waiting."""
    oldest = EmbeddingJob.objects.exclude(due_at=None).aggregate(oldest=Min("queued_at"))["oldest"]
    return timezone.now() - oldest if oldest else timedelta()
