"""The review queue."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict

from apps.browser.addresses import go, link
from apps.browser.fields import given
from apps.browser.notices import LAST_DECISION, done, named, say, undo_by_restoring
from apps.browser.pages import Request, action, page, show, wants
from apps.browser.paging import PAGE_SIZE, paging_in
from apps.browser.refusals import describe
from apps.browser.views.memories import order_in
from apps.browser.views.proposals import Proposal, decision_in
from apps.core.actor import Actor
from apps.core.errors import Conflict, Invalid, NotFound
from apps.core.paging import Paging, count_up_to
from apps.core.peers import as_peers
from apps.documents.reading import DocumentFilter, list_documents
from apps.memories.history.restoring import Restoration, Restorations, restore_all
from apps.memories.inputs import MemoryFilter, MemoryReference
from apps.memories.models import CURATED_TIERS, Judgement, Memory, Status
from apps.memories.reading import evidence_of, find_memory, list_memories, listed
from apps.memories.review import decisions as review
from apps.memories.review.flagging import open_flags_of
from apps.memories.review.urgency import most_urgent
from apps.search.similar import similar_to
from apps.search.twins import twins_of

_DOCUMENTS_SHOWN = 5
_MOST_SECRETS_COUNTED = 100


@page
def queue(request: Request) -> HttpResponse:
    actor = request.actor
    chosen = find_memory(actor, MemoryReference(id=request.GET["id"])) if "id" in request.GET else None
    if wants(request, "proposal"):
        if chosen is None:
            raise NotFound("This proposal has been deleted.")
        return show(request, "review/proposal", **_pane(actor, chosen))
    waiting = list_memories(actor, MemoryFilter(needs_review=True), paging_in(request.GET), order_in(request.GET))
    urgent = [] if request.GET.get("after") else most_urgent(actor, PAGE_SIZE)
    rows = as_peers(list(dict.fromkeys([*urgent, *waiting.rows])))
    last = request.session.get(LAST_DECISION, {})
    return show(
        request,
        "review/queue",
        **_pane(actor, chosen or next(iter(rows), None)),
        is_gone="id" in request.GET and chosen is None,
        page=waiting,
        proposals=[Proposal.of(actor, memory) for memory in rows],
        secrets=count_up_to(listed(actor, MemoryFilter(has_secret=True)), _MOST_SECRETS_COUNTED),
        documents=list_documents(actor, DocumentFilter(needs_review=True), Paging(first=_DOCUMENTS_SHOWN)),
        last_decision=last if last.get("team") == request.team.pk else None,
    )


@action
def decide(request: Request) -> HttpResponse:
    """One proposal or a selection. Any that has changed since it was shown is left in the queue."""
    decisions = [decision_in(request.POST, seen) for seen in request.POST.getlist("seen")]
    if not decisions:
        raise Invalid("No proposal is ticked.")
    outcomes, passed_over = list[review.Outcome](), list[review.Decision]()
    for decision in decisions:
        try:
            outcomes.append(review.decide(request.actor, decision))
        except (Conflict, NotFound) as obstacle:
            passed_over.append(decision)
            memory = find_memory(request.actor, decision)
            messages.error(request, f"Left {named([memory]) if memory else 'one'} alone. {describe(obstacle)}")

    is_in_queue = "back" not in request.POST
    if outcomes:
        first = link("review", id=outcomes[0].memory.pk, **_place(request.POST)) if is_in_queue else None
        _announce(request, outcomes, decisions[0], back=first)
    if not is_in_queue:
        return go("memory", decisions[0].id)
    return go("review", id=passed_over[0].id if passed_over else request.POST.get("next"), **_place(request.POST))


@action
def undo(request: Request) -> HttpResponse:
    steps = [_restoration(step) for step in request.POST.getlist("step")]
    if not steps:
        raise Invalid("There is nothing to undo.")
    restored = restore_all(request.actor, Restorations(steps=steps))
    return done(request, f"Undone. As before: {named(restored)}.", "review")


def _pane(actor: Actor, memory: Memory | None) -> dict[str, Any]:
    if memory is None:
        return {}
    if not memory.needs_review:
        return {"memory": memory, "verdict": review.last_verdict(actor, memory), "tiers": CURATED_TIERS}
    twins = twins_of(actor, memory)
    reader = actor.acting_for(memory.end_user)
    similar = [hit for hit in similar_to(reader, memory) if hit.memory.end_user == memory.end_user]
    return {
        "memory": memory,
        "proposal": Proposal.of(actor, memory),
        "similar": similar,
        "twins": twins,
        "flags": open_flags_of(actor, memory),
        "evidence": evidence_of(actor, memory),
        "judgement": Judgement.objects.filter(memory=memory, other__status=Status.ACTIVE)
        .select_related("other")
        .first(),
        "replaceable": next((hit.memory for hit in similar if not hit.memory.document_id), None),
        "tiers": CURATED_TIERS,
    }


def _announce(request: Request, outcomes: list[review.Outcome], decision: review.Decision, back: str | None) -> None:
    decided, ended = [each.memory for each in outcomes], [memory for each in outcomes for memory in each.ended]
    verdict = "Kept" if decision.keeps else f"Promoted to {decision.tier}" if decision.tier else "Rejected"
    undo = undo_by_restoring(request, [step for each in reversed(outcomes) for step in each.undo], back)
    say(request, f"{verdict}: {named(decided)}." + (f" That ended {named(ended)}." if ended else ""), undo)
    if undo:  # With no memory's text, which would outlive its deletion here.
        request.session[LAST_DECISION] = {"team": request.team.pk, "verdict": verdict, "count": len(decided), **undo}


def _restoration(step: str) -> Restoration:
    fields = dict(zip(("id", "expected_revision", "revision"), step.split(":"), strict=False))
    return Restoration(**fields)


def _place(form: QueryDict) -> dict[str, Any]:
    return given(form, "order", "after")
