from celery import shared_task
from django.core.management import call_command

from apps.upkeep.removal import tidy_every_team


@shared_task
def tidy() -> None:
    tidy_every_team()
    call_command("clearsessions")
