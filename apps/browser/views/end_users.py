"""Finding an end user, and all that is held about them."""

import io
from typing import Any
from uuid import UUID

from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase

from apps.browser.addresses import go
from apps.browser.fields import given, text_in
from apps.browser.notices import say, stored_notice
from apps.browser.pages import Request, action, page, show, wants
from apps.browser.paging import PAGE_SIZE, Slice, hits_wanted, paging_in
from apps.browser.previews import preview_in
from apps.browser.questions import confirm
from apps.core.actor import Actor
from apps.core.end_users import EndUserReference
from apps.documents.reading import DocumentFilter, list_documents
from apps.end_users import holdings, sharing
from apps.end_users.erasing import erase_end_user
from apps.end_users.profiles import profile_with_history
from apps.memories.inputs import MemoryFilter
from apps.memories.models import Status
from apps.memories.reading import list_memories
from apps.runs.reporting import RunFilter, list_runs
from apps.search.inputs import Search
from apps.search.searching import find
from apps.transfer.exporting import export_end_user


@page
def index(request: Request) -> HttpResponse:
    wanted = holdings.EndUserFilter(query=request.GET.get("q", "").strip() or None, **given(request.GET, "after"))
    people = holdings.list_end_users(request.actor, wanted, PAGE_SIZE + 1)
    shown = people[:PAGE_SIZE]
    listed = Slice(shown, len(people) > PAGE_SIZE, shown[-1].id if shown else "")
    return show(request, "end_users/list" if wants(request, "end-users") else "end_users/index", page=listed)


@page
def memories(request: Request) -> HttpResponse:
    end_user, query = end_user_in(request), request.GET.get("q", "").strip()
    if query:
        most = hits_wanted(request.GET)
        search = Search(query=query, filter=MemoryFilter(end_user_id=end_user.id), limit=most, with_copies=True)
        hits = [hit.memory for hit in find(request.actor, search).hits]
        return _show_tab(request, "memories", memories=hits, query=query, most_hits=most)
    profile = profile_with_history(request.actor, end_user)
    everything = MemoryFilter(end_user_id=end_user.id, statuses=Status.values)
    listed = list_memories(request.actor, everything, paging_in(request.GET))
    # A new field needs these, or an agent that is limited to tags would not be told it.
    tags = sorted({tag for memory in listed.rows for tag in memory.tags})
    return _show_tab(request, "memories", memories=listed.rows, page=listed, profile=profile, tags=tags)


@page
def activity(request: Request) -> HttpResponse:
    id = end_user_in(request).id
    reader = request.actor.acting_for(id)
    return _show_tab(
        request,
        "activity",
        documents=list_documents(reader, DocumentFilter(own_only=True), paging_in(request.GET, "documents")),
        runs=list_runs(reader, RunFilter(own_only=True), paging_in(request.GET, "runs")),
    )


@page
def context(request: Request) -> HttpResponse:
    return _show_tab(request, "context", **preview_in(request.GET, request.actor, end_user_in(request).id))


@page
def download(request: Request) -> HttpResponseBase:
    export = io.BytesIO()
    export_end_user(request.actor, end_user_in(request), export)
    export.seek(0)
    return FileResponse(export, as_attachment=True, filename="end-user.jsonl", content_type="application/jsonl")


@action
def erase(request: Request) -> HttpResponse:
    end_user = end_user_in(request)
    held = holdings.count_held(request.actor, end_user)
    confirm(request, "erase_end_user", [end_user.id, held], end_user=end_user.id, held=held.items())
    erased = erase_end_user(request.actor, end_user)
    say(request, f"Erased {end_user.id}. Gone: {', '.join(f'{name} {count:,}' for name, count in erased.items())}.")
    return go("end-users")


@action
def share(request: Request, id: UUID) -> HttpResponse:
    copy = sharing.Copy(id=id, content=text_in(request.POST, "content"), **given(request.POST, "expected_revision"))
    stored = sharing.share_with_team(request.actor, copy)
    say(request, stored_notice(stored.memory, stored.created))
    return go("memory", stored.memory.pk)


def end_user_in(request: Request) -> EndUserReference:
    end_user = EndUserReference(id=request.GET.get("end_user", ""))
    holdings.require_access_to(request.actor, end_user, "see what is held about an end user")
    return end_user


def reader_in(request: Request) -> Actor:
    """The member, acting for the end user that the address names, if it names one."""
    return request.actor.acting_for(end_user_in(request).id) if "end_user" in request.GET else request.actor


def _show_tab(request: Request, tab: str, **context: Any) -> HttpResponse:
    end_user = end_user_in(request)
    held = holdings.count_held(request.actor, end_user)
    return show(request, f"end_users/{tab}", end_user=end_user.id, held=held, tab=tab, **context)
