from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse

from apps.browser.fields import PAGE_SIZE, given, list_in, paging_in
from apps.browser.pages import Request, action, done, found, go, link, page, show, wants
from apps.core import limits
from apps.graph import curating, facts, reading
from apps.graph.models import Entity, EntityType, MergeStatus
from apps.graph.searching import FactSearch, find_facts

_FACTS_DRAWN = 40


@page
def index(request: Request) -> HttpResponse:
    actor, query, of_type = request.actor, request.GET.get("q", "").strip(), given(request.GET, "entity_type")
    by_name = reading.EntityFilter(query=query[: limits.NAME_CHARACTERS] or None, limit=2 * PAGE_SIZE, **of_type)
    suggested = curating.MergeFilter(status=MergeStatus.SUGGESTED)
    return show(
        request,
        "graph/index",
        query=query,
        types=EntityType.values,
        entities=reading.list_entities(actor, by_name),
        facts=[hit.fact for hit in find_facts(actor, FactSearch(query=query, **of_type)).hits] if query else [],
        suggestions=curating.list_merges(actor, suggested, paging_in(request.GET)),
    )


@page
def entity(request: Request, id: UUID) -> HttpResponse:
    actor = request.actor
    subject = found(reading.find_entity(actor, reading.EntityReference(id=id)), "entity")
    day = request.GET.get("day")
    around = reading.Traversal(
        entity=str(subject.pk),
        as_of=f"{day}T23:59:59" if day else None,
        limit=_FACTS_DRAWN,
        **given(request.GET, "depth"),
    )
    neighbourhood = reading.traverse(actor, around)
    picture = {"entity": subject, "neighbourhood": neighbourhood, "elements": _elements(subject, neighbourhood)}
    if wants(request, "picture"):
        return show(request, "graph/picture", **picture)

    history = reading.EntityFacts(entity=str(subject.pk), include_history=True, limit=PAGE_SIZE)
    like = request.GET.get("like", "").strip()
    return show(
        request,
        "graph/entity",
        **picture,
        depth=around.depth,
        facts=reading.entity_facts(actor, history),
        most_facts=PAGE_SIZE,
        types=EntityType.values,
        absorbed=curating.merged_into(actor, reading.EntityReference(id=subject.pk)),
        candidates=reading.list_entities(actor, reading.EntityFilter(query=like)) if like else None,
    )


@action
def add_fact(request: Request) -> HttpResponse:
    fields = given(request.POST, "source_entity", "target_entity", "fact", "relation_type", "valid_at", "exclusive")
    fact = facts.add_fact(request.actor, facts.NewFact(**fields, tags=list_in(request.POST, "tags")))
    messages.success(request, "Stored as a proposal.")
    return go("entity", fact.source_id)


@action
def end_fact(request: Request, id: UUID) -> HttpResponse:
    facts.end_fact(request.actor, facts.FactEnd(id=id))
    return done(request, "The fact has ended, and stays in history.", "graph")


@action
def edit(request: Request, id: UUID) -> HttpResponse:
    curating.edit_entity(request.actor, curating.EntityEdit(id=id, **given(request.POST, "name", "type")))
    return done(request, "Saved.", "graph")


@action
def merge(request: Request, id: UUID) -> HttpResponse:
    merged = curating.merge_entities(request.actor, curating.EntityMerge(id=id, **given(request.POST, "into")))
    messages.success(request, "Merged. You can unmerge them on this page.")
    return go("entity", merged.survivor_id)


@action
def unmerge(request: Request, id: UUID) -> HttpResponse:
    curating.unmerge_entity(request.actor, reading.EntityReference(id=id))
    messages.success(request, "It is an entity of its own again.")
    return go("entity", id)


@action
def dismiss(request: Request, id: UUID) -> HttpResponse:
    curating.dismiss_merge(request.actor, curating.MergeReference(id=id))
    return done(request, "They stay apart.", "graph")


def _elements(subject: Entity, neighbourhood: reading.Neighbourhood) -> list[dict[str, Any]]:
    """As Cytoscape takes them."""
    nodes = [
        {"id": str(each.pk), "label": each.name, "href": link("entity", each.pk), "centre": each == subject}
        for each in dict.fromkeys([subject, *neighbourhood.entities])
    ]
    edges = [
        {
            "id": str(fact.pk),
            "source": str(fact.source_id),
            "target": str(fact.target_id),
            "label": fact.relation_type.replace("_", " "),
            "href": link("memory", fact.pk),
            "reviewed": fact.memory.is_reviewed,
        }
        for fact in neighbourhood.facts
    ]
    return [{"data": data} for data in [*nodes, *edges]]
