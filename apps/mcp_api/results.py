"""Rows as a model is shown them: without what is empty or seldom of use."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.utils import timezone

from apps.core import limits
from apps.core.actor import Actor
from apps.core.paging import Page
from apps.feedback.models import RecordFeedback
from apps.graph.models import Edge
from apps.mcp_api.bounds import bounded, cut_field
from apps.mcp_api.tool import Result
from apps.memories.models import Memory, Status


def compact(**fields: Any) -> Result:
    return {
        name: timezone.localtime(value).isoformat(timespec="seconds") if isinstance(value, datetime) else value
        for name, value in fields.items()
        if value not in (None, "", [], {})
    }


def of_memory(actor: Actor, memory: Memory) -> Result:
    shown = compact(
        id=str(memory.pk),
        content=memory.content,
        kind=memory.kind,
        **_trust_in(actor, memory),
        confidence=memory.confidence,
        key=memory.key,
        project=memory.project,
        paths=memory.paths,
        source=memory.source,
        place=memory.place,
        author=memory.author,
        metadata=memory.metadata,
        date=memory.occurred_at,
        revision=memory.revision,
    )
    return cut_field(shown, "metadata", limits.MCP_METADATA_CHARACTERS)  # A session keeps whole images there.


def of_key(actor: Actor, memory: Memory) -> Result:
    return {"key": memory.key, "value": memory.value} | compact(
        id=str(memory.pk),
        category=memory.kind,
        scope=memory.key_scope,
        workflowId=memory.workflow_id,
        confidence=round(memory.confidence * 100),
        **_trust_in(actor, memory),
        revision=memory.revision,
    )


def of_fact(actor: Actor, fact: Edge) -> Result:
    return compact(
        id=str(fact.pk),
        source_entity=fact.source.name,
        relation_type=fact.relation_type,
        target_entity=fact.target.name,
        fact=fact.memory.content,
        valid_at=fact.valid_at,
        invalid_at=fact.invalid_at,
        **_trust_in(actor, fact.memory),
    )


def of_feedback(feedback: RecordFeedback) -> Result:
    return compact(
        useCaseId=feedback.use_case_id,
        rowId=feedback.row_id,
        status=feedback.status,
        decision=feedback.decision,
        comment=feedback.comment,
        reasons=feedback.reasons,
        revision=feedback.revision,
        updatedBy=feedback.updated_by,
    )


def of_page(name: str, page: Page[Any], show: Callable[[Any], Result]) -> Result:
    result = {name: list(map(show, page.rows))} | compact(next_cursor=page.end_cursor if page.has_next_page else None)
    return bounded(result, cursor_after=lambda count: page.cursor(page.rows[count - 1]))


def _trust_in(actor: Actor, memory: Memory) -> Result:
    return {
        "tier": memory.tier,
        "reviewed": memory.is_reviewed,
        "status": None if memory.current_status == Status.ACTIVE else memory.current_status,
        "flagged": memory.flagged_as,
        "pinned": memory.is_pinned or None,
        "has_secret": memory.has_secret or None,
        "proposed_by": memory.proposed_by,
        **({"written_by": memory.writer} if memory.writer != memory.proposed_by else {}),
        "tags": actor.tags_of(memory),
    }
