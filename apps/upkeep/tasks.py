from celery import shared_task

from apps.upkeep.tidying import tidy_every_team


@shared_task
def tidy() -> None:
    tidy_every_team()
