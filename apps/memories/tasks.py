import time

from celery import shared_task

from apps.index import jobs
from apps.index.keywords import drop_old_postings
from apps.memories.indexing.embedding import embed_next_batch
from apps.memories.indexing.index_entries import wake_workers
from apps.memories.indexing.model_switch import advance_model_switch
from apps.memories.indexing.rereading import reread_next_batch
from apps.memories.stats import access, census

_TURN_SECONDS = 3


@shared_task
def embed_pending() -> None:
    """Embed whatever is due, and go to the back of the line after a while so that other tasks get a turn."""
    turn_ends = time.monotonic() + _TURN_SECONDS
    while embed_next_batch():
        if time.monotonic() > turn_ends:
            wake_workers(1)
            return


@shared_task
def sweep() -> None:
    """Pick up the work whose message was lost, whose wait is over or whose worker died."""
    if jobs.any_due():
        wake_workers()


@shared_task
def finish_upgrade() -> None:
    """Do the part of an upgrade that need not hold up the server's start."""
    drop_old_postings()
    turn_ends = time.monotonic() + _TURN_SECONDS
    while reread_next_batch() and time.monotonic() < turn_ends:
        pass


@shared_task
def follow_embedder_setting() -> None:
    advance_model_switch()


@shared_task
def count_accesses(counts: dict[str, int]) -> None:
    if left := access.add_accesses(counts):
        count_accesses.apply_async([left], countdown=access.FLUSH_SECONDS)


@shared_task
def refresh_censuses() -> None:
    census.refresh_censuses()
