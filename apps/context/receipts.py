"""What each run was told."""

from collections.abc import Sequence

from django.db.models import QuerySet

from apps.context.models import Receipt
from apps.core.actor import Actor
from apps.core.database import execute
from apps.core.inputs import Id, Input, Name
from apps.core.paging import Page, Paging, paginate
from apps.memories.filters import visible
from apps.memories.models import Memory, as_peers

# The lock passes over a memory that is being deleted, which the foreign key would refuse.
_RECORD = """
    INSERT INTO context_receipt (team_id, run_id, agent_id, tags, memory_id, revision, created_at)
    SELECT team_id, %(run)s, %(agent)s, %(tags)s::text[], id, told.revision, statement_timestamp()
    FROM unnest(%(ids)s::uuid[], %(revisions)s::int[]) AS told(id, revision) JOIN memories_memory USING (id)
    ORDER BY id FOR KEY SHARE OF memories_memory
    ON CONFLICT DO NOTHING
"""


class ReceiptFilter(Input):
    run_id: Name | None = None
    memory_id: Id | None = None


def record_receipts(reader: Actor, run_id: str, agent_id: str, memories: Sequence[Memory]) -> None:
    told = {"ids": [memory.pk for memory in memories], "revisions": [memory.revision for memory in memories]}
    execute(_RECORD, told | {"run": run_id, "agent": agent_id, "tags": sorted(reader.allowed_tags or [])})


def matching_receipts(actor: Actor, wanted: ReceiptFilter) -> QuerySet[Receipt]:
    receipts = Receipt.objects.filter(actor.scope(), **wanted.model_dump(exclude_none=True))
    return receipts.filter(memory__in=visible(actor)).select_related("memory")


def list_receipts(actor: Actor, wanted: ReceiptFilter, paging: Paging) -> Page[Receipt]:
    page = paginate(matching_receipts(actor, wanted), paging, "-created_at")
    as_peers([receipt.memory for receipt in page.rows])
    return page
