"""Deleting one memory, a selection or all that match."""

from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse

from apps.browser.notices import say
from apps.browser.pages import Request, action, page, show
from apps.browser.paging import paging_in
from apps.browser.views.memories import filter_in
from apps.core.actor import Role
from apps.core.errors import Invalid
from apps.core.paging import paginate
from apps.memories.filters import id_meant
from apps.memories.inputs import MemoryFilter, MemoryReference
from apps.memories.models import Status
from apps.memories.writing.deletion_preview import delete_as_previewed, preview_deletion

_MOST_OFFERED_BACK = 100


@page
def ask(request: Request) -> HttpResponse:
    deletion = preview_deletion(request.actor, _to_delete(request))
    return show(
        request,
        "memories/delete",
        deletion=deletion,
        page=paginate(deletion.asked_for, paging_in(request.GET), "-occurred_at"),
        along=paginate(deletion.taken_along, paging_in(request.GET, "along"), "-occurred_at"),
        replaced=deletion.replaced.order_by("-occurred_at")[:_MOST_OFFERED_BACK],
        back=_list_address(request),
    )


@action
def delete(request: Request) -> HttpResponse:
    older = [id_meant(request.actor, MemoryReference(id=each).id) for each in request.POST.getlist("bring_back")]
    count = delete_as_previewed(request.actor, _to_delete(request), request.POST.get("seen", ""), older)
    brought_back = f" Brought {len(older):,} back." if older else ""
    say(request, f"Deleted {count:,} memor{pluralize(count, 'y,ies')}.{brought_back}")
    return redirect(_list_address(request))


def _list_address(request: Request) -> str:
    """The address of the list where the deletion began. A selection passes the list's filters only for this purpose."""
    query = QueryDict(request.GET["filters"], mutable=True) if "filters" in request.GET else request.GET.copy()
    for name in ("all", "id", "after", "along"):
        query.pop(name, None)
    return reverse("end-user" if query.get("end_user") else "memories", query=query)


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
