from celery import shared_task

from apps.core import heartbeat


@shared_task
def record_heartbeat() -> None:
    heartbeat.beat()
