from celery import shared_task
from django.core.management import call_command

from apps.index.hnsw import drop_orphaned_indexes
from apps.upkeep.removal import tidy_every_team


@shared_task
def tidy() -> None:
    tidy_every_team()
    drop_orphaned_indexes()  # Where the deletion of a team was cut off before it could.
    call_command("clearsessions")
