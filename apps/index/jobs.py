"""The embedding queue. It lives in Postgres, so losing the broker or a worker loses no work."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, Min, OuterRef, QuerySet
from django.utils import timezone
from more_itertools import constrained_batches

from apps.core import failures
from apps.core.database import execute
from apps.core.fair_share import worker_time
from apps.core.ids import new_id
from apps.index.models import EmbeddingJob, Space

BATCH_SIZE = 32
#: About half a second of the local model's time.
BATCH_CHARACTERS = 20_000
_LONGEST_SINGLE_WRITE = 8_000
LEASE = timedelta(seconds=60)
MOST_ATTEMPTS = 5
SHORTEST_WAIT = timedelta(seconds=2)
LONGEST_WAIT = timedelta(seconds=30)

_ENQUEUE = """
    INSERT INTO index_embeddingjob AS job (memory_id, space_id, size, is_bulk, queued_at, due_at, attempts, error)
    SELECT memory_id, space_id, size, %(bulk)s, %(now)s, %(due)s, 0, ''
    FROM unnest(%(memories)s::uuid[], %(sizes)s::int[]) text(memory_id, size), unnest(%(spaces)s::bigint[]) space_id
    ORDER BY memory_id, space_id
    ON CONFLICT (memory_id, space_id) DO UPDATE
    SET due_at = least(job.due_at, excluded.due_at), claim = NULL, attempts = 0, error = '',
        size = excluded.size, is_bulk = excluded.is_bulk
"""


@dataclass(frozen=True)
class Batch:
    space: Space
    claim: UUID
    memory_ids: list[UUID]

    def jobs(self, memory_ids: Collection[UUID]) -> QuerySet[EmbeddingJob]:
        """These memories' jobs that the batch still holds. An edit, a deletion or another worker takes a job away."""
        return EmbeddingJob.objects.filter(memory_id__in=memory_ids, claim=self.claim)

    def lock(self, memory_ids: Collection[UUID]) -> list[EmbeddingJob]:
        return _in_lock_order(self.jobs(memory_ids))


def enqueue(spaces: Sequence[Space], sizes: Mapping[UUID, int], delay: timedelta = timedelta()) -> None:
    """A memory has one job however often it changes, due at the earliest time asked for. Sizes are in characters."""
    now = timezone.now()
    is_bulk = len(sizes) > BATCH_SIZE or sum(sizes.values()) > _LONGEST_SINGLE_WRITE
    texts = {"memories": list(sizes), "sizes": list(sizes.values()), "bulk": is_bulk}
    execute(_ENQUEUE, texts | {"spaces": [space.pk for space in spaces], "now": now, "due": now + delay})


def lock_jobs(memory_ids: Collection[UUID]) -> None:
    _in_lock_order(EmbeddingJob.objects.filter(memory_id__in=memory_ids))


def _in_lock_order(jobs: QuerySet[EmbeddingJob]) -> list[EmbeddingJob]:
    return list(jobs.order_by("memory_id", "space").select_for_update())


def _due() -> QuerySet[EmbeddingJob]:
    return EmbeddingJob.objects.filter(due_at__lte=timezone.now())


def any_due() -> bool:
    return _due().exists()


def claim_batch(*, takes_bulk: bool = True) -> Batch | None:
    """Lease a batch of due jobs, from the team that has used the least of this worker's time lately."""
    waiting = _due() if takes_bulk else _due().filter(is_bulk=False)
    spaces = Space.objects.filter(Exists(waiting.filter(space=OuterRef("pk")))).order_by("?")
    for space in sorted(spaces, key=lambda space: worker_time.recent_seconds(space.team_id)):
        if batch := _claim_from(space, waiting):
            return batch
    return None


@transaction.atomic
def _claim_from(space: Space, waiting: QuerySet[EmbeddingJob]) -> Batch | None:
    in_turn = waiting.filter(space=space).order_by("is_bulk", "due_at").select_for_update(skip_locked=True)
    batches = constrained_batches(in_turn[:BATCH_SIZE], BATCH_CHARACTERS, get_len=lambda job: job.size, strict=False)
    jobs = list(next(filter(None, batches), ()))
    # A text that has been through a failure or a worker's death goes alone, in case it is the cause.
    goes_alone = bool(jobs) and jobs[0].attempts > 1
    jobs = jobs[:1] if goes_alone else [job for job in jobs if job.attempts <= 1]
    if not jobs:
        return None
    claimed = EmbeddingJob.objects.filter(pk__in=[job.pk for job in jobs])
    if jobs[0].attempts >= MOST_ATTEMPTS:
        claimed.update(due_at=None, claim=None, error="A worker stopped each time it took this text.")
        failures.report(space.team_id, "embedding", [job.memory_id for job in jobs])
        return _claim_from(space, waiting)
    claim = new_id()
    claimed.update(claim=claim, due_at=timezone.now() + LEASE, attempts=F("attempts") + 1)
    return Batch(space, claim, [job.memory_id for job in jobs])


@transaction.atomic
def record_failures(batch: Batch, errors: Mapping[UUID, str]) -> None:
    """The texts are at fault: each is tried again after a growing wait, and then given up."""
    for job in batch.lock(errors):
        due_at = timezone.now() + SHORTEST_WAIT * job.attempts if job.attempts < MOST_ATTEMPTS else None
        batch.jobs([job.memory_id]).update(due_at=due_at, claim=None, error=errors[job.memory_id])
        if due_at is None:
            failures.report(batch.space.team_id, "embedding", [job.memory_id])


@transaction.atomic
def record_outage(batch: Batch, error: str, least_wait: timedelta) -> None:
    """The embedder is at fault: no attempt counts, and the space waits longer as the outage goes on."""
    batch.lock(batch.memory_ids)
    now, held = timezone.now(), batch.jobs(batch.memory_ids)
    since = held.aggregate(since=Min("queued_at"))["since"] or now
    backoff = min((now - since) / 4, LONGEST_WAIT)
    due_at = now + max(backoff, SHORTEST_WAIT, least_wait)
    held.update(due_at=due_at, claim=None, error=error, attempts=F("attempts") - 1)
    waiting = _due().filter(space=batch.space).select_for_update(skip_locked=True)
    EmbeddingJob.objects.filter(pk__in=waiting.values("pk")).update(due_at=due_at, error=error)


@transaction.atomic
def retry(jobs: QuerySet[EmbeddingJob]) -> int:
    now = timezone.now()
    failed = [job.pk for job in _in_lock_order(jobs.filter(due_at=None))]
    return EmbeddingJob.objects.filter(pk__in=failed).update(queued_at=now, due_at=now, attempts=0, error="")


def backlog_age() -> timedelta:
    """How long the oldest job that has not failed has been waiting."""
    oldest = EmbeddingJob.objects.exclude(due_at=None).aggregate(oldest=Min("queued_at"))["oldest"]
    return timezone.now() - oldest if oldest else timedelta()
