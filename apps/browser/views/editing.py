"""Adding, changing and deleting memories."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.template.defaultfilters import pluralize

from apps.browser.fields import given, json_in, list_in, text_in
from apps.browser.pages import Request, action, done, found, go, page, show
from apps.browser.views.memories import filter_in
from apps.core.actor import Role
from apps.core.errors import Invalid
from apps.memories import trust
from apps.memories.history.restoring import Restoration, restore_memory
from apps.memories.inputs import MemoryEdit, MemoryFilter, MemoryReference, NewMemory
from apps.memories.models import Status, Tier
from apps.memories.reading import find_memory
from apps.memories.stats.census import tags_in_use
from apps.memories.writing import erasing
from apps.memories.writing.editing import edit_memory
from apps.memories.writing.storing import store_memory

_SAMPLE = 5


@page
def new(request: Request) -> HttpResponse:
    request.actor.require(Role.AGENT, "write memories")
    return show(request, "memories/form", tags=tags_in_use(request.actor), tiers=Tier.values)


@action
def add(request: Request) -> HttpResponse:
    fields = given(request.POST, "kind", "tier", "confidence", "source", "expires_at") | _details(request.POST)
    stored = store_memory(request.actor, NewMemory(content=text_in(request.POST, "content"), **fields))
    messages.success(request, "Stored." if stored.created else "The team already had this memory.")
    return go("memory", stored.memory.pk)


@page
def edit(request: Request, id: UUID) -> HttpResponse:
    memory = found(find_memory(request.actor, MemoryReference(id=id)), "memory")
    trust.require_change(request.actor, memory)
    return show(request, "memories/form", memory=memory, tags=sorted({*tags_in_use(request.actor), *memory.tags}))


@action
def save(request: Request, id: UUID) -> HttpResponse:
    form = request.POST
    fields = {"expires_at": None} | given(form, "expected_revision", "confidence", "expires_at") | _details(form)
    edit_memory(
        request.actor, MemoryEdit(id=id, content=text_in(form, "content") if "content" in form else None, **fields)
    )
    messages.success(request, "Saved.")
    return go("memory", id)


@action
def retag(request: Request, id: UUID) -> HttpResponse:
    tags = list_in(request.POST, "tags")
    edit_memory(request.actor, MemoryEdit(id=id, tags=tags, **given(request.POST, "expected_revision")))
    return done(request, "Tags saved.")


@action
def restore(request: Request, id: UUID) -> HttpResponse:
    restoration = Restoration(id=id, **given(request.POST, "revision", "expected_revision"))
    restore_memory(request.actor, restoration)
    return done(request, f"Revision {restoration.revision} is back.")


@page
def confirm_deletion(request: Request) -> HttpResponse:
    doomed = erasing.deletable(request.actor, _to_delete(request.GET))
    return show(request, "memories/delete", count=doomed.count(), sample=doomed.order_by("-occurred_at")[:_SAMPLE])


@action
def delete(request: Request) -> HttpResponse:
    confirmed = erasing.Confirmation(**given(request.POST, "count"))
    count = erasing.delete_memories(request.actor, _to_delete(request.GET), confirmed)
    messages.success(request, f"Deleted {count:,} memor{pluralize(count, 'y,ies')}.")
    return go("memories")


def _to_delete(query: QueryDict) -> MemoryFilter:
    wanted = filter_in(query)
    if "all" in query:  # As the list shows them.
        return wanted.model_copy(update={"statuses": wanted.statuses or [Status.ACTIVE]})
    if not wanted.ids:
        raise Invalid("No memory is selected. Tick some first.")
    return wanted


def _details(form: QueryDict) -> dict[str, Any]:
    return {"tags": list_in(form, "tags"), "metadata": json_in(form, "metadata") if given(form, "metadata") else {}}
