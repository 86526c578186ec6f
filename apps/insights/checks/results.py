"""What a check was told, then and now. A result holds ids, so that deleting a memory takes its text from here too."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any

from django.db.models import Q

from apps.context.block import Entry
from apps.context.explaining import explain
from apps.context.recalling import preview_context
from apps.core.actor import Actor
from apps.core.prefetching import prefetch_together
from apps.documents.models import Document
from apps.documents.reading import reachable as reachable_documents
from apps.insights.models import Check
from apps.memories.filters import reachable
from apps.memories.models import Memory
from apps.memories.reading import visible_revisions

Record = dict[str, Any]


@dataclass(frozen=True)
class ToldEntry:
    #: None once it has been deleted.
    memory: Memory | None
    #: For a passage, which a new version of its document takes away.
    document: Document | None
    #: As it was told. Blank where that revision is gone.
    text: str
    chance: float
    reason: str
    #: Whether the other run was told the same.
    is_in_both: bool
    #: For what was told only while the check passed: why it is not told today.
    why_not_now: str = ""


def record_of(entry: Entry) -> Record:
    memory = entry.memory
    what = {"memory": str(memory.pk), "revision": memory.revision, "excerpt": entry.excerpt and list(entry.excerpt)}
    return what | {
        "document": memory.document_id and str(memory.document_id),
        "chance": entry.chance,
        "reason": entry.reason,
    }


def then_and_now(actor: Actor, check: Check) -> tuple[list[ToldEntry], list[ToldEntry]]:
    """What it was told when it last passed, and when it last ran. The first is empty unless it has since failed."""
    then, now = [] if check.passes else check.told_when_passing, check.told
    records = [*then, *now]
    standing = reachable(actor).filter(pk__in=[each["memory"] for each in records])
    memories = {str(each.pk): each for each in prefetch_together(list(standing))}
    documents = reachable_documents(actor).filter(pk__in=[each["document"] for each in records if each["document"]])
    by_id = {str(document.pk): document for document in documents}
    told = reduce(operator.or_, (Q(memory=each["memory"], number=each["revision"]) for each in records), Q(pk__in=[]))
    revisions = visible_revisions(actor).filter(told).values_list("memory", "number", "content")
    contents = {(str(memory), number): content for memory, number, content in revisions}
    today = preview_context(check.asker, check.request) if then else None

    def text_of(record: Record) -> str:
        return str(contents.get((record["memory"], record["revision"]), "")[slice(*record["excerpt"] or [None])])

    def entry_of(record: Record, others: list[Record]) -> ToldEntry:
        memory, text = memories.get(record["memory"]), text_of(record)
        is_in_both = any(text_of(other) == text for other in others if text)
        now_told = explain(check.request, today, memory) if today and memory else None
        why_not = now_told.reason if now_told and not now_told.is_told else ""
        return ToldEntry(
            memory, by_id.get(record["document"]), text, record["chance"], record["reason"], is_in_both, why_not
        )

    return [entry_of(each, now) for each in then], [entry_of(each, then) for each in now]
