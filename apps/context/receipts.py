"""What each run was told."""

from collections.abc import Iterable, Sequence

from django.db.models import OuterRef, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Coalesce

from apps.context.block import Entry
from apps.context.models import Receipt
from apps.core.actor import Actor
from apps.core.database import execute
from apps.core.inputs import Input, MemoryId, Name
from apps.core.paging import Page, Paging, paginate
from apps.core.prefetching import prefetch_together
from apps.memories.filters import id_meant, prefer_end_users_own, visible
from apps.memories.models import Memory
from apps.memories.reading import visible_revisions

# Only a deletion conflicts with this lock. Such a memory is passed over, since the foreign key would refuse it.
_RECORD = """
    INSERT INTO context_receipt
        (team_id, end_user, run_id, agent_id, tags, created_at, memory_id, revision, excerpt_start, excerpt_end)
    SELECT team_id, %(end_user)s, %(run)s, %(agent)s, %(tags)s::text[], statement_timestamp(), told.*
    FROM unnest(%(ids)s::uuid[], %(revisions)s::int[], %(starts)s::int[], %(ends)s::int[]) AS told(id, revision, s, e)
    JOIN memories_memory USING (id)
    ORDER BY id FOR KEY SHARE OF memories_memory SKIP LOCKED
    ON CONFLICT DO NOTHING
"""


class ReceiptFilter(Input):
    run_id: Name | None = None
    memory_id: MemoryId | None = None
    #: Adds every end user's. For curators.
    every_end_user: bool = False


def record_receipts(reader: Actor, run_id: str, agent_id: str, entries: Sequence[Entry]) -> None:
    told = {
        "ids": [entry.memory.pk for entry in entries],
        "revisions": [entry.memory.revision for entry in entries],
        "starts": [entry.excerpt.start if entry.excerpt else 0 for entry in entries],
        "ends": [entry.excerpt.end if entry.excerpt else 0 for entry in entries],
    }
    to_whom = {"end_user": reader.end_user, "run": run_id, "agent": agent_id, "tags": reader.scope.tag_limit or []}
    execute(_RECORD, told | to_whom)


def revisions_told(memory: Memory) -> Iterable[int]:
    return Receipt.objects.filter(memory=memory).values_list("revision", flat=True)


def matching_receipts(actor: Actor, wanted: ReceiptFilter) -> QuerySet[Receipt]:
    actor = actor.with_end_users(every=wanted.every_end_user)
    if wanted.memory_id:
        wanted = wanted.model_copy(update={"memory_id": id_meant(actor, wanted.memory_id, "memory_id")})
    if wanted.memory_id and not visible(actor).filter(pk=wanted.memory_id).exists():  # It may be an end user's memory.
        actor = actor.reaching_end_users()
    named = wanted.model_dump(include={"run_id", "memory_id"}, exclude_none=True)
    receipts = Receipt.objects.filter(actor.scope.filter(Receipt), **named)
    receipts = receipts.filter(memory__in=visible(actor)).select_related("memory")
    return prefer_end_users_own(actor, receipts) if wanted.run_id else receipts


def list_receipts(actor: Actor, wanted: ReceiptFilter, paging: Paging) -> Page[Receipt]:
    as_told = visible_revisions(actor).filter(memory=OuterRef("memory"), number=OuterRef("revision"))
    # A revision from while the memory was outside the actor's tags shows no text.
    content = Coalesce(Subquery(as_told.values("content")), Value(""), output_field=TextField())
    receipts = matching_receipts(actor, wanted).annotate(content=content)  # type: ignore[no-redef]
    page = paginate(receipts, paging, "-created_at")
    prefetch_together([receipt.memory for receipt in page.rows])
    return page
