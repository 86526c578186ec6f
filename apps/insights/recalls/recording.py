"""Giving a context, and keeping it as a recall where the team keeps those."""

import json
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.utils import timezone

from apps.context.conversation import has_a_subject
from apps.context.inputs import ContextRequest
from apps.context.recalling import Context, build_context
from apps.core import limits
from apps.core.actor import Actor
from apps.core.database import fetch
from apps.core.ids import new_id
from apps.core.masking import mask_error
from apps.insights.answers import standing_answers
from apps.insights.models import Recall
from apps.teams.credentials import without_secrets

MOST_PASSED_OVER = 5
#: The settings hold for this one statement. It waits neither for the disk nor, past a moment, for a lock.
_INSERT = """
    INSERT INTO insights_recall
    SELECT * FROM jsonb_populate_record(NULL::insights_recall, %s::jsonb)
    WHERE set_config('synchronous_commit', 'off', true) || set_config('lock_timeout', '20ms', true) <> ''
    RETURNING id
"""


def recall_context(actor: Actor, request: ContextRequest) -> Context:
    """Build a context and save it as a recall, which can be rated at once. A failure to save does not fail the call."""
    context = build_context(actor, request)
    if not context.keeps_recalls:
        return context
    try:
        return replace(context, recall_id=_insert(fields_of_recall(request, context)))
    except Exception as error:
        mask_error(error)  # Masking the error also logs it.
        return context


def fields_of_recall(request: ContextRequest, context: Context) -> dict[str, Any]:
    passed_over = list(islice(context.omissions(), MOST_PASSED_OVER))
    reasons = [each.reason for each in context.entries] + [each.reason for each in passed_over]
    distinct_reasons = list(dict.fromkeys(reasons))
    options = Recall.options_of(request.model_copy(update={"paths": request.paths[: limits.RECALLED_PATHS]}))
    said = {"task": request.task, "options": options, "run_id": request.run_id, "reasons": distinct_reasons}
    # Before the task is cut, since half of a secret may not be recognised.
    said = without_secrets(context.reader.team_id, said)
    return {
        **Recall.asker_fields(context.reader),
        **said,
        "task": str(said["task"]).strip()[: limits.RECALLED_TASK_CHARACTERS],
        "agent_id": context.agent_id,
        "told_ids": [memory.pk for memory in context.memories],
        "passed_over_ids": [each.memory_id for each in passed_over],
        "chances": [each.chance for each in context.entries] + [each.chance for each in passed_over],
        "reason_numbers": list(map(distinct_reasons.index, reasons)),
        "tokens": context.tokens,
        "is_unanswered": _is_unanswered(request.task, context),
    }


def _is_unanswered(task: str, context: Context) -> bool:
    """Thanks and small talk need no answer."""
    return not context.is_answered and has_a_subject(task) and not standing_answers(task, context)


def _insert(fields: Mapping[str, Any]) -> UUID:
    row = json.dumps({**fields, "id": new_id(), "comment": "", "created_at": timezone.now()}, default=str)
    # A savepoint keeps a failure here from spoiling the caller's transaction.
    with transaction.atomic() if connection.in_atomic_block else nullcontext():
        [(id,)] = fetch(_INSERT, [row])
    return UUID(str(id))
