"""Listing, searching and reading memories."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.http import HttpResponse, QueryDict

from apps.browser.differences import Difference, differences
from apps.browser.fields import end_of_day, given, json_in
from apps.browser.pages import Request, found, page, show, wants
from apps.browser.paging import hits_wanted, paging_in
from apps.browser.projects import project_filter_in
from apps.browser.views.proposals import Proposal
from apps.context.receipts import ReceiptFilter, list_receipts
from apps.core.actor import Role
from apps.core.paging import Paging, count_up_to
from apps.graph.reading import find_fact
from apps.memories import reading, trust
from apps.memories.filters import reachable
from apps.memories.inputs import MemoryFilter, MemoryReference
from apps.memories.models import CURATED_TIERS, Revision, Status, Tier
from apps.memories.review.flagging import open_flags_of, settled_flags_of
from apps.memories.stats.census import tags_in_use
from apps.search.inputs import Search
from apps.search.searching import find_of_any_status

_MOST_COUNTED = 1000
_LISTS = {"tag": "tags", "tier": "tiers", "kind": "kinds", "status": "statuses", "id": "ids"}
_VALUES = (
    "has_secret",
    "agent_id",
    "end_user_id",
    "source",
    "run_id",
    "thread",
    "document_id",
    "occurred_after",
    "occurred_before",
)


@dataclass(frozen=True)
class HistoryEntry:
    revision: Revision
    earlier: Revision | None

    @property
    def changes(self) -> list[Difference]:
        return differences(vars(self.earlier), vars(self.revision)) if self.earlier else []


def filter_in(query: QueryDict) -> MemoryFilter:
    chosen = {field: list(filter(None, query.getlist(name))) for name, field in _LISTS.items()}
    lists = {field: values for field, values in chosen.items() if values}
    if query.get("all_tags") and "tags" in lists:
        lists["all_tags"] = lists.pop("tags")
    metadata = json_in(query, "metadata") if given(query, "metadata") else None
    wanted = MemoryFilter(**lists, **given(query, *_VALUES), metadata=metadata, project=project_filter_in(query))
    if wanted.occurred_before:  # The form's last day is included.
        return wanted.model_copy(update={"occurred_before": end_of_day(wanted.occurred_before)})
    return wanted


@page
def index(request: Request) -> HttpResponse:
    actor, wanted, query = request.actor, filter_in(request.GET), request.GET.get("q", "").strip()
    # A webhook's link names memories by id, and those may be private to any end user.
    if wanted.ids and actor.has(Role.CURATOR):
        wanted = wanted.model_copy(update={"every_end_user": True})
    results: dict[str, Any] = {"query": query, "wanted": wanted}
    if query:
        results["most_hits"] = limit = hits_wanted(request.GET)
        results["found"] = find_of_any_status(actor, Search(query=query, filter=wanted, limit=limit, with_copies=True))
    else:
        results["page"] = reading.list_memories(actor, wanted, paging_in(request.GET), order_in(request.GET))
        results["count"] = count_up_to(reading.listed(actor, wanted), _MOST_COUNTED)
    if wants(request, "results"):
        return show(request, "memories/results", **results)
    results["ticked"] = ticked = wanted.tags or wanted.all_tags or []
    tags = sorted({*tags_in_use(actor), *ticked})
    return show(request, "memories/index", **results, tags=tags, tiers=Tier.values, statuses=Status.values[1:])


def order_in(query: QueryDict) -> reading.Order:
    return reading.Order.IMPORTANCE if query.get("order") == "importance" else reading.Order.RECENT


@page
def detail(request: Request, id: UUID) -> HttpResponse:
    actor, reference = request.actor, MemoryReference(id=id)
    memory = found(reading.find_memory(actor, reference), "memory")
    revisions = reading.list_revisions(actor, reference, paging_in(request.GET))
    beyond = Paging(first=1, after=revisions.end_cursor)
    earlier = [*revisions.rows[1:], *reading.list_revisions(actor, reference, beyond).rows, None]
    history = list(map(HistoryEntry, revisions.rows, earlier))
    linked = {change.linked_memory for entry in history for change in entry.changes} - {""}
    return show(
        request,
        "memories/detail",
        memory=memory,
        may_change=trust.may_change(actor, memory),
        tags=sorted({*tags_in_use(actor), *memory.tags}),
        tiers=CURATED_TIERS,
        flags=open_flags_of(actor, memory),
        settled_flags=settled_flags_of(actor, memory),
        evidence=reading.evidence_of(actor, memory),
        proposal=Proposal.of(actor, memory),
        revisions=revisions,
        history=history,
        deleted=linked - {str(pk) for pk in reachable(actor).filter(pk__in=linked).values_list("pk", flat=True)},
        fact=None if memory.end_user else find_fact(actor, reference),
        receipts=list_receipts(actor.reaching_end_users(), ReceiptFilter(memory_id=id), paging_in(request.GET, "told")),
    )
