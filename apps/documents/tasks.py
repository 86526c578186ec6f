from celery import shared_task

from apps.documents import ingesting


@shared_task
def read_uploads() -> None:
    ingesting.read_due_uploads()


@shared_task
def publish_uploads() -> None:
    ingesting.publish_embedded_uploads()
