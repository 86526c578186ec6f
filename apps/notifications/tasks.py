from celery import shared_task

from apps.notifications.delivering import deliver_due


@shared_task
def deliver() -> None:
    deliver_due()
