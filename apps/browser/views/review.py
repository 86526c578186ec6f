"""The review queue."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse, QueryDict

from apps.browser.addresses import go, link
from apps.browser.fields import given
from apps.browser.notices import LAST_DECISION, done, named, say, undo_by_restoring
from apps.browser.pages import Request, action, page, show, wants
from apps.browser.paging import PAGE_SIZE, paging_in
from apps.browser.projects import project_filter_in
from apps.browser.questions import confirm
from apps.browser.refusals import describe, is_stale
from apps.browser.views.memories import order_in
from apps.browser.views.proposals import Neighbour, Proposal, decision_in
from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.errors import Conflict, Invalid, NotFound
from apps.core.paging import Paging, count_up_to
from apps.core.prefetching import prefetch_together
from apps.documents.reading import DocumentFilter, list_documents
from apps.memories.filters import id_meant, reachable
from apps.memories.history.restoring import Restoration, Restorations, restore_all
from apps.memories.inputs import MemoryFilter, MemoryReference
from apps.memories.models import CURATED_TIERS, Judgement, Memory, Status
from apps.memories.reading import evidence_of, find_memory, list_memories, listed
from apps.memories.review import decisions as review
from apps.memories.review.consequences import handover_of
from apps.memories.review.flagging import open_flags_of
from apps.memories.review.urgency import most_urgent
from apps.memories.writing.locking import etag_of
from apps.search.duplicates import near_duplicates_of
from apps.search.similar import similar_to

_DOCUMENTS_SHOWN = 5
_ONE_OF_THEM_CHANGED = "It, or a memory that it would end, changed after it was shown. This is how they stand now."
_MOST_SECRETS_COUNTED = 100


@page
def queue(request: Request) -> HttpResponse:
    actor = request.actor
    chosen = find_memory(actor, MemoryReference(id=request.GET["id"])) if "id" in request.GET else None
    if wants(request, "proposal"):
        return show(request, "review/proposal" if chosen else "review/deleted", **_pane(actor, chosen))
    project = project_filter_in(request.GET)
    wanted = MemoryFilter(needs_review=True, project=project)
    waiting = list_memories(actor, wanted, paging_in(request.GET), order_in(request.GET))
    urgent = [] if request.GET.get("after") else most_urgent(actor, PAGE_SIZE, project)
    rows = prefetch_together(list(dict.fromkeys([*urgent, *waiting.rows])))
    last = request.session.get(LAST_DECISION, {})
    return show(
        request,
        "review/queue",
        **_pane(actor, chosen or next(iter(rows), None)),
        is_gone="id" in request.GET and chosen is None,
        page=waiting,
        proposals=[Proposal.of(actor, memory) for memory in rows],
        secrets=count_up_to(listed(actor, MemoryFilter(has_secret=True)), _MOST_SECRETS_COUNTED),
        documents=list_documents(
            actor, DocumentFilter(needs_review=True, project=project), Paging(first=_DOCUMENTS_SHOWN)
        ),
        last_decision=last if last.get("team") == request.team.pk else None,
    )


@action
def decide(request: Request) -> HttpResponse:
    """One proposal or a selection. Any that has changed since it was shown is left in the queue."""
    decisions = [decision_in(request.POST, seen) for seen in request.POST.getlist("seen")]
    if not decisions:
        raise Invalid("No proposal is ticked.")
    if len(decisions) > 1 or "is_selection" in request.POST:
        _confirm_if_trusted(request, decisions)
    outcomes, passed_over = list[review.Outcome](), list[review.Decision]()
    for decision in decisions:
        try:
            outcomes.append(review.decide(request.actor, decision))
        except (Conflict, NotFound) as obstacle:
            passed_over.append(decision)
            memory = find_memory(request.actor, decision)
            may_be_another = is_stale(obstacle) and (decision.duplicates or decision.replaces)
            cause = _ONE_OF_THEM_CHANGED if may_be_another else describe(obstacle)
            messages.error(request, f"Left {named([memory]) if memory else 'one'} alone. {cause}")

    is_in_queue = "back" not in request.POST
    if outcomes:
        first = link("review", id=outcomes[0].memory.pk, **_place(request.POST)) if is_in_queue else None
        _announce(request, outcomes, decisions[0], back=first)
    if not is_in_queue:
        return go("memory", decisions[0].id)
    return go("review", id=passed_over[0].id if passed_over else _next_waiting(request), **_place(request.POST))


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
    group = near_duplicates_of(actor, memory) if actor.has(Role.CURATOR) else []
    reader = actor.acting_for(memory.end_user)
    similar = [hit for hit in similar_to(reader, memory) if hit.memory.end_user == memory.end_user]
    in_the_group = [each.memory for each in group]
    neighbours = [Neighbour.of(actor, hit, memory) for hit in similar if hit.memory not in in_the_group]
    return {
        "memory": memory,
        "proposal": Proposal.of(actor, memory),
        "trusted": [each for each in neighbours if each.hit.memory.is_curated],
        "similar": [each for each in neighbours if not each.hit.memory.is_curated],
        "group": [(each, handover_of(actor, each.memory, memory)) for each in group],
        "flags": open_flags_of(actor, memory),
        "evidence": evidence_of(actor, memory),
        "judgement": Judgement.objects.filter(memory=memory, other__status=Status.ACTIVE)
        .select_related("other")
        .first(),
        "replaceable": next((each for each in neighbours if each.may_be_replaced), None),
        "tiers": CURATED_TIERS,
    }


def _confirm_if_trusted(request: Request, decisions: list[review.Decision]) -> None:
    """The queue also holds flagged memories that agents rely on, which are easily ticked along with the proposals."""
    ticked = reachable(request.actor).filter(pk__in=[id_meant(request.actor, each.id) for each in decisions])
    tier = decisions[0].tier
    if trusted := [memory for memory in ticked.order_by("pk") if memory.is_reviewed and memory.tier != tier]:
        others = len(decisions) - len(trusted)
        confirm(request, "trusted", etag_of(trusted), trusted=trusted, others=others, tier=tier)


def _next_waiting(request: Request) -> UUID | None:
    """The form lists the queue's other rows, nearest first. The decision may have settled some of those too."""
    references = [MemoryReference(id=each) for each in request.POST.get("next", "").split()[: limits.BATCH]]
    rows = [id_meant(request.actor, each.id) for each in references]
    wanted = MemoryFilter(ids=rows, needs_review=True)
    waiting = set(listed(request.actor, wanted).values_list("pk", flat=True)) if rows else set()
    return next((pk for pk in rows if pk in waiting), None)


def _announce(request: Request, outcomes: list[review.Outcome], decision: review.Decision, back: str | None) -> None:
    decided, ended = [each.memory for each in outcomes], [memory for each in outcomes for memory in each.ended]
    verdict = "Kept" if decision.keeps else f"Promoted to {decision.tier}" if decision.tier else "Rejected"
    undo = undo_by_restoring(request, [step for each in reversed(outcomes) for step in each.undo], back)
    say(request, f"{verdict}: {named(decided)}." + (f" That ended {named(ended)}." if ended else ""), undo)
    if undo:  # The session keeps no memory's text, which would otherwise outlive the memory's deletion.
        request.session[LAST_DECISION] = {"team": request.team.pk, "verdict": verdict, "count": len(decided), **undo}


def _restoration(step: str) -> Restoration:
    fields = dict(zip(("id", "expected_revision", "revision"), step.split(":"), strict=False))
    return Restoration(**fields)


def _place(form: QueryDict) -> dict[str, Any]:
    return given(form, "order", "after") | {"project": form.get("project")}
