from celery import shared_task

from apps.core.database import try_lock
from apps.core.work import logging_errors
from apps.index.frequencies import refresh_frequencies
from apps.index.hnsw import ensure_index
from apps.index.models import Space


@shared_task
def tune_indexes() -> None:
    """Keep search fast for the teams that have grown."""
    with try_lock("indexes") as ours:
        if not ours:
            return
        for space in Space.objects.filter(needs_tuning=True):
            with logging_errors():
                _tune(space)


def _tune(space: Space) -> None:
    is_complete = not space.jobs.exclude(due_at=None).exists()
    refresh_frequencies(space.team_id)
    ensure_index(space)
    if is_complete:  # Cleared last, so that an interrupted build is tried again.
        Space.objects.filter(pk=space.pk).update(needs_tuning=False)
