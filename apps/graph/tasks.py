from celery import shared_task

from apps.graph.tidying import tidy_due_entities


@shared_task
def tidy_entities() -> None:
    tidy_due_entities()
