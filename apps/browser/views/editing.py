"""Adding and changing memories."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.http import HttpResponse, QueryDict
from django.utils import timezone

from apps.browser.addresses import go
from apps.browser.differences import differences
from apps.browser.fields import given, json_in, lines_in, list_in, text_in, value_in
from apps.browser.notices import Undo, done, listed_or, named, say, stored_notice, undo_by_restoring
from apps.browser.pages import Request, action, found, page, show
from apps.browser.projects import in_chosen_project, where_told
from apps.browser.questions import confirm
from apps.core.actor import Role
from apps.memories import trust
from apps.memories.history.restoring import Restoration, restore_memory, revision_to_restore
from apps.memories.inputs import MemoryEdit, MemoryReference, Move, NewMemory, SeenMemory
from apps.memories.models import Memory, Status, Tier
from apps.memories.reading import find_memory
from apps.memories.review.consequences import endings_of
from apps.memories.review.decisions import last_verdict
from apps.memories.stats.census import tags_in_use
from apps.memories.writing import storing
from apps.memories.writing.editing import edit_memory, move_memory
from apps.memories.writing.locking import etag_of

_EXPIRY_AS_SHOWN = "%Y-%m-%dT%H:%M:%S"


@page
def new(request: Request) -> HttpResponse:
    request.actor.require(Role.AGENT, "write memories")
    return show(request, "memories/form", tags=tags_in_use(request.actor), tiers=Tier.values)


@action
def add(request: Request) -> HttpResponse:
    fields = given(request.POST, "kind", "tier", "confidence", "source", "expires_at") | _details(request.POST)
    typed = NewMemory(content=text_in(request.POST, "content"), **fields)
    writer = in_chosen_project(request.actor, request.POST)
    if repeated := storing.find_repeated(writer, typed):
        return _apply_to(request, repeated, typed)
    stored = storing.store_memory(writer, typed)
    say(request, stored_notice(stored.memory, stored.created))
    return go("memory", stored.memory.pk)


@page
def edit(request: Request, id: UUID) -> HttpResponse:
    memory = _memory(request, id)
    trust.require_change(request.actor, memory)
    tags = sorted({*tags_in_use(request.actor), *memory.tags})
    return show(request, "memories/form", memory=memory, tags=tags, is_text=isinstance(memory.value, str))


@action
def save(request: Request, id: UUID) -> HttpResponse:
    form, before = request.POST, _memory(request, id)
    fields = {"expires_at": None} | given(form, "expected_revision", "confidence", "expires_at") | _details(form)
    if "value" in form:
        fields["value"] = value_in(form)
    # A form changes line breaks and drops fractions of a second, which is not an edit.
    if "content" in form and text_in(form, "content") != before.content.replace("\r\n", "\n"):
        fields["content"] = text_in(form, "content")
    if before.expires_at and f"{timezone.localtime(before.expires_at):{_EXPIRY_AS_SHOWN}}" == form.get("expires_at"):
        del fields["expires_at"]
    memory = edit_memory(request.actor, MemoryEdit(id=id, **fields))
    changed = [each.label.lower() for each in differences(vars(before), vars(memory))]
    notice = f"Changed the {', '.join(changed)} of {named([memory])}." if changed else "Nothing was changed."
    say(request, notice, undo_of(request, before, memory))
    return go("memory", id)


@action
def retag(request: Request, id: UUID) -> HttpResponse:
    before, tags = _memory(request, id), list_in(request.POST, "tags")
    memory = edit_memory(request.actor, MemoryEdit(id=id, tags=tags, **given(request.POST, "expected_revision")))
    notice = f"The tags of {named([memory])} are now: {listed_or(memory.tags, 'none')}."
    return done(request, notice, undo=undo_of(request, before, memory))


@action
def move(request: Request, id: UUID) -> HttpResponse:
    before, project = _memory(request, id), text_in(request.POST, "project").strip()
    memory = move_memory(request.actor, Move(id=id, project=project, **given(request.POST, "expected_revision")))
    return done(request, f"Now {where_told(project)}: {named([memory])}.", undo=undo_of(request, before, memory))


@action
def restore(request: Request, id: UUID) -> HttpResponse:
    actor, before = request.actor, _memory(request, id)
    restoration = Restoration(id=id, **given(request.POST, "revision", "expected_revision", "wording_only"))
    earlier = revision_to_restore(actor, restoration)
    changes = differences(vars(before), vars(earlier))
    endings = endings_of(actor, before) if earlier.tier != Tier.PROPOSED and earlier.status == Status.ACTIVE else []
    shown = {"number": earlier.number, "changes": changes, "endings": endings}
    confirm(request, "restore", [before.revision, earlier.number, etag_of(endings)], **shown)
    memory = restore_memory(actor, restoration)
    part = "the wording" if restoration.wording_only else "all"
    notice = f"Restored {part} of revision {earlier.number}: {named([memory])}."
    return done(request, notice, undo=undo_of(request, before, memory, [] if restoration.wording_only else endings))


def undo_of(request: Request, before: Memory, after: Memory, ended: Sequence[Memory] = ()) -> Undo | None:
    """The form that undoes a change. `ended` has the memories that it superseded, as they were before."""
    if after.revision == before.revision:
        return None
    steps = [Restoration(id=after.pk, revision=before.revision, expected_revision=after.revision)]
    steps += [
        Restoration(id=older.pk, revision=older.revision, expected_revision=older.revision + 1)
        for older in ended
        if older.pk == after.supersedes_id
    ]
    return undo_by_restoring(request, steps)


def _apply_to(request: Request, repeated: Memory, typed: NewMemory) -> HttpResponse:
    actor = request.actor
    endings = endings_of(actor, repeated) if typed.tier != Tier.PROPOSED else []
    confirm(
        request,
        "repeat",
        [repeated.revision, etag_of(endings)],
        memory=repeated,
        verdict=last_verdict(actor, repeated),
        changes=differences(vars(repeated), storing.details_to_apply(typed)),
        endings=endings,
        may_change=trust.may_change(actor, repeated),
    )
    memory = storing.apply_to_repeated(actor, SeenMemory(id=repeated.pk, expected_revision=repeated.revision), typed)
    say(request, f"Applied what you typed to {named([memory])}.", undo_of(request, repeated, memory, endings))
    return go("memory", memory.pk)


def _memory(request: Request, id: UUID) -> Memory:
    return found(find_memory(request.actor, MemoryReference(id=id)), "memory")


def _details(form: QueryDict) -> dict[str, Any]:
    metadata = json_in(form, "metadata") if given(form, "metadata") else {}
    paths = {"paths": lines_in(form, "paths")} if "new_paths" in form else {}
    return {"tags": list_in(form, "tags"), "metadata": metadata, **paths}
