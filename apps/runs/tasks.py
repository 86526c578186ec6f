from celery import shared_task

from apps.runs.processing import process_due_runs


@shared_task
def process_runs() -> None:
    process_due_runs()
