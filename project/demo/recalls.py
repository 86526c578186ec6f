"""A month of the example team's recalls. Each is a real context, which is then given an earlier date."""

import random
import time
from contextlib import suppress
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from apps.context.inputs import ContextRequest
from apps.context.recalling import preview_context
from apps.core.actor import Actor
from apps.core.errors import Unavailable
from apps.core.ids import new_id
from apps.insights.checks.running import run_checks
from apps.insights.checks.saving import NewCheck, save_check
from apps.insights.models import Recall
from apps.insights.questions.grouping import group_new_questions
from apps.insights.recalls.recording import fields_of_recall
from apps.memories.indexing.embedding import embed_next_batch
from apps.memories.models import Memory
from apps.memories.stats.figures import Stats
from apps.providers.embedders import prepare_configured_model
from apps.runs.models import Run, RunStatus
from apps.teams.models import Policy
from apps.teams.policies import PolicyChange, change_policy
from project.demo import content
from project.demo.agents import example_agent

_DAYS = 29
_EMBEDDING_SECONDS = 30
_SHARE_RATED = 0.5


def add_recalls(curator: Actor) -> None:
    if Policy.of(curator.team_id).recall_days <= _DAYS:
        change_policy(curator, PolicyChange(recall_days=_DAYS + 1))
    _embed_memories(curator)
    chance, now, recalls = random.Random(0), timezone.now(), []
    for times, name, task, helps in content.TASKS:
        agent = example_agent(curator, name)
        request = ContextRequest(task=task)
        fields = fields_of_recall(request, preview_context(agent, request))
        for number in range(times):
            recall = Recall(**fields, id=new_id(), created_at=now - timedelta(days=chance.uniform(0, _DAYS)))
            recall.helped = helps if chance.random() < _SHARE_RATED else None
            if task == content.TASK_THAT_FAILS:
                recall.run_id = _report_failure(agent, recall, number)
            recalls.append(recall)
    Recall.objects.bulk_create(recalls)
    _give_memories_their_age(curator)
    group_new_questions()
    for name, task, conditions in content.CHECKS:
        save_check(curator, NewCheck(context={"task": task, "agent_id": name}, **conditions))
    with suppress(Unavailable):  # A worker runs them once the embedder answers.
        run_checks(curator)


def _embed_memories(curator: Actor) -> None:
    """The server need not be running. If it is, its workers take their share."""
    prepare_configured_model()
    deadline = time.monotonic() + _EMBEDDING_SECONDS
    while Stats(curator).pending and time.monotonic() < deadline:
        if not embed_next_batch():
            time.sleep(0.1)


def _report_failure(agent: Actor, recall: Recall, number: int) -> str:
    run = {"run_id": f"checkout-tests-{number}", "title": recall.task, "created_at": recall.created_at}
    return Run.objects.create(**run, **agent.scope.own, **Run.writer_fields(agent), status=RunStatus.FAILED).run_id


def _give_memories_their_age(curator: Actor) -> None:
    """Backdate the memories. They were all written a moment ago, but Insights goes by how old a memory is."""
    texts = [text for *_, text in content.MEMORIES]
    written = Memory.objects.filter(team_id=curator.team_id, content__in=texts)
    written.update(created_at=F("occurred_at"), updated_at=F("occurred_at"))
