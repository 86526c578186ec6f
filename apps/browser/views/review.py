"""The review queue."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict

from apps.browser.fields import given, paging_in, text_in
from apps.browser.pages import Request, action, describe, done, go, page, show, wants
from apps.browser.views.memories import order_in
from apps.core.errors import Conflict, NotFound
from apps.core.paging import Paging
from apps.documents.reading import DocumentFilter, list_documents
from apps.memories.history.restoring import Restoration, Restorations, restore_all
from apps.memories.inputs import MemoryFilter, MemoryReference
from apps.memories.models import Memory, Tier
from apps.memories.reading import find_memory, list_memories
from apps.memories.review import decisions as review
from apps.search.similar import similar_to

_DOCUMENTS_SHOWN = 5


@page
def queue(request: Request) -> HttpResponse:
    actor = request.actor
    chosen = find_memory(actor, MemoryReference(id=request.GET["id"])) if "id" in request.GET else None
    if chosen and wants(request, "proposal"):
        return show(request, "review/proposal", **_pane(request, chosen))
    waiting = list_memories(actor, MemoryFilter(needs_review=True), paging_in(request.GET), order_in(request.GET))
    return show(
        request,
        "review/queue",
        **_pane(request, chosen or next(iter(waiting.rows), None)),
        page=waiting,
        documents=list_documents(actor, DocumentFilter(needs_review=True), Paging(first=_DOCUMENTS_SHOWN)),
        can_undo=request.team.pk == request.session.get("undo", {}).get("team"),
    )


@action
def decide(request: Request) -> HttpResponse:
    """One proposal or a selection. Any that has changed since it was shown is left in the queue."""
    decisions = [_decision(request.POST, seen) for seen in request.POST.getlist("seen")]
    undo_steps, passed_over = list[Restoration](), list[review.Decision]()
    for decision in decisions:
        try:
            undo_steps += review.decide(request.actor, decision)
        except (Conflict, NotFound) as obstacle:
            if decision.content is not None:  # Leave the reviewer's wording on the screen.
                raise
            passed_over.append(decision)
            has_changed = obstacle.field == "expected_revision"
            messages.error(
                request, "A memory changed after it was shown. Read it again." if has_changed else describe(obstacle)
            )

    if undo_steps:
        steps = [step.model_dump(mode="json") for step in undo_steps]
        request.session["undo"] = {"team": request.team.pk, "steps": steps}
    if count := len(decisions) - len(passed_over):
        outcome = f"Promoted {count} to {decisions[0].tier}." if decisions[0].tier else f"Rejected {count}."
        messages.success(request, outcome)
    if "back" in request.POST:
        return go("memory", decisions[0].id)
    return go("review", id=passed_over[0].id if passed_over else request.POST.get("next"), **_place(request.POST))


@action
def undo(request: Request) -> HttpResponse:
    steps = request.session.pop("undo", {}).get("steps")
    if not steps:
        return done(request, "There is nothing to undo.", "review")
    restore_all(request.actor, Restorations(steps=steps))
    messages.success(request, "Undone.")
    return go("review", id=steps[0]["id"], **_place(request.POST))


def _pane(request: Request, memory: Memory | None) -> dict[str, Any]:
    return {"memory": memory, "similar": memory and similar_to(request.actor, memory), "tiers": Tier.values[1:]}


def _decision(form: QueryDict, seen: str) -> review.Decision:
    """The button's value is `reject` or a tier, and after a space the memory to replace."""
    verdict, _, older = form.get("verdict", "").partition(" ")
    return review.Decision(
        **_as_seen(seen),
        **given(form, "reason"),
        tier=None if verdict == "reject" else verdict,
        content=text_in(form, "content") if "content" in form else None,
        replaces=_as_seen(older) if older else None,
    )


def _as_seen(id_and_revision: str) -> dict[str, Any]:
    id, _, revision = id_and_revision.partition(":")
    return {"id": id, "expected_revision": revision}


def _place(form: QueryDict) -> dict[str, Any]:
    return given(form, "order", "after")
