"""Deleting one memory, a selection or all that match."""

from django.http import HttpResponse
from django.template.defaultfilters import pluralize

from apps.browser.addresses import go
from apps.browser.notices import say
from apps.browser.pages import Request, action, page, show
from apps.browser.paging import paging_in
from apps.browser.views.memories import filter_in
from apps.core.actor import Role
from apps.core.errors import Invalid
from apps.core.paging import paginate
from apps.memories.inputs import MemoryFilter
from apps.memories.models import Status
from apps.memories.writing import erasing
from apps.memories.writing.locking import seal_of


@page
def ask(request: Request) -> HttpResponse:
    doomed = erasing.deletable(request.actor, _to_delete(request))
    seal = seal_of(doomed)  # Before the list, so that a change in between is a conflict.
    return show(request, "memories/delete", seal=seal, page=paginate(doomed, paging_in(request.GET), "-occurred_at"))


@action
def delete(request: Request) -> HttpResponse:
    count = erasing.delete_memories(request.actor, _to_delete(request), request.POST.get("seen", ""))
    say(request, f"Deleted {count:,} memor{pluralize(count, 'y,ies')}.")
    return go("end-user", end_user=request.GET["end_user"]) if request.GET.get("end_user") else go("memories")


def _to_delete(request: Request) -> MemoryFilter:
    query = request.GET
    wanted = filter_in(query)
    if "all" not in query:
        if not wanted.ids:
            raise Invalid("No memory is selected. Tick some first.")
        return wanted.model_copy(update={"every_end_user": request.actor.has(Role.CURATOR)})
    if query.get("q", "").strip():
        raise Invalid("A search cannot be deleted whole. Clear it, or tick the memories.", field="query")
    if wanted.is_empty:
        raise Invalid("No filter is set, so that would be every memory. Set one first.")
    # The list shows only active memories unless a status is chosen, so the others must stay.
    return wanted.model_copy(update={"statuses": wanted.statuses or [Status.ACTIVE]})
