from celery import shared_task
from django.core.management import call_command

from apps.index.hnsw import drop_orphaned_indexes
from apps.upkeep.removal import tidy_every_team


@shared_task
def tidy() -> None:
    tidy_every_team()
    # Deleting a team drops its vector indexes last, so an interrupted deletion can leave some behind.
    drop_orphaned_indexes()
    call_command("clearsessions")
