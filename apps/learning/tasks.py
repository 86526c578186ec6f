from celery import shared_task

from apps.learning.findings import learn_from_due_conversations
from apps.learning.judging import judge_due_proposals
from apps.learning.summaries import summarise_due_threads


@shared_task
def learn_from_conversations() -> None:
    learn_from_due_conversations()


@shared_task
def judge_and_summarise() -> None:
    judge_due_proposals()
    summarise_due_threads()
