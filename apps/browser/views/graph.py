import functools
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.utils import timezone

from apps.browser.addresses import go, link
from apps.browser.fields import given, list_in
from apps.browser.notices import done, named, say, stored_notice, undo_by
from apps.browser.pages import Request, action, found, page, show, wants
from apps.browser.paging import hits_wanted, paging_in
from apps.browser.questions import confirm, etag_for, require_unchanged
from apps.browser.views.editing import undo_of
from apps.core import limits
from apps.core.actor import Role
from apps.graph import correcting, curating, facts, reading
from apps.graph.models import Entity, EntityType, MergeStatus
from apps.graph.searching import FactSearch, find_facts
from apps.memories.inputs import MemoryReference
from apps.memories.writing.locking import etag_of

_FACTS_DRAWN = 40


@page
def index(request: Request) -> HttpResponse:
    actor, query, of_type = request.actor, request.GET.get("q", "").strip(), given(request.GET, "entity_type")
    by_name = reading.EntityFilter(query=query[: limits.NAME_CHARACTERS] or None, **of_type)
    most_hits = hits_wanted(request.GET)
    suggested = curating.MergeFilter(status=MergeStatus.SUGGESTED)
    entities = reading.page_of_entities(actor, by_name, paging_in(request.GET, "entities"))
    other_names = reading.other_names_of(entities.rows)
    return show(
        request,
        "graph/index",
        query=query,
        types=EntityType.values,
        entities=entities,
        with_names=[(entity, other_names[entity.pk]) for entity in entities.rows],
        hits=find_facts(actor, FactSearch(query=query, limit=most_hits, **of_type)).hits if query else [],
        most_hits=most_hits,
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

    reference, like = reading.EntityReference(id=subject.pk), request.GET.get("like", "").strip()
    alike = reading.EntityFilter(query=like or None)
    return show(
        request,
        "graph/entity",
        **picture,
        other_names=reading.other_names_of([subject])[subject.pk],
        depth=around.depth,
        facts=reading.page_of_facts(actor, reference, paging_in(request.GET)),
        types=EntityType.values,
        absorbed=curating.merged_into(actor, reference),
        candidates=reading.page_of_entities(actor, alike, paging_in(request.GET, "alike")) if like else None,
    )


@action
def add_fact(request: Request) -> HttpResponse:
    fields = given(request.POST, "source_entity", "target_entity", "fact", "relation_type", "valid_at", "exclusive")
    new, began = facts.NewFact(**fields, tags=list_in(request.POST, "tags")), timezone.now()
    if endings := facts.ended_by_adding(request.actor, new):
        confirm(request, "add_fact", etag_of(endings), endings=endings)
    fact = facts.add_fact(request.actor, new)
    notice, undo = stored_notice(fact.memory, fact.memory.created_at >= began), None
    if endings:
        notice += f" That ended {named(endings)}."
    if endings and request.actor.has(Role.CURATOR):  # Rejecting the new fact brings back the facts that it ended.
        undo = undo_by(request, "decide", seen=f"{fact.pk}:{fact.memory.revision}", verdict="reject", back=1)
    say(request, notice, undo)
    return go("entity", fact.source_id)


@action
def end_fact(request: Request, id: UUID) -> HttpResponse:
    before = found(reading.find_fact(request.actor, MemoryReference(id=id)), "fact").memory
    memory = facts.end_fact(request.actor, facts.FactEnd(id=id, **given(request.POST, "expected_revision"))).memory
    return done(request, f"Ended {named([memory])}. It stays in history.", "graph", undo_of(request, before, memory))


@action
def correct_fact(request: Request, id: UUID) -> HttpResponse:
    before = found(reading.find_fact(request.actor, MemoryReference(id=id)), "fact")
    fields = given(request.POST, "source_entity", "target_entity", "fact", "relation_type", "expected_revision")
    # The form sends every field. One that is unchanged is left out, so that it can follow a changed one.
    as_shown = {"source_entity": before.source_name, "target_entity": before.target_name}
    changed = {name: value for name, value in fields.items() if value != as_shown.get(name)}
    fact = correcting.correct_fact(request.actor, correcting.FactCorrection(id=id, **changed))
    say(request, "Nothing was changed." if fact.pk == id else f"Corrected the fact to {named([fact.memory])}.")
    return go("memory", fact.pk)


@action
def edit(request: Request, id: UUID) -> HttpResponse:
    before = found(reading.find_entity(request.actor, reading.EntityReference(id=id)), "entity")
    require_unchanged(request, before.name, before.type)
    after = curating.edit_entity(request.actor, curating.EntityEdit(id=id, **given(request.POST, "name", "type")))
    undo = undo_by(
        request, "edit-entity", id, name=before.name, type=before.type, seen=etag_for(after.name, after.type)
    )
    return done(request, f"{before.name} is now {after.name}, of type {after.type}.", "graph", undo)


@action
def merge(request: Request, id: UUID) -> HttpResponse:
    wanted = curating.EntityMerge(id=id, **given(request.POST, "into"))
    if endings := curating.ended_by_merging(request.actor, wanted):
        confirm(request, "merge", etag_of(endings), endings=endings)
    merged = curating.merge_entities(request.actor, wanted)
    undo = undo_by(request, "unmerge-entity", merged.absorbed_id)
    ended = f" That ended {named(endings)}." if endings else ""
    say(request, f"Merged {merged.absorbed.name} into {merged.survivor.name}.{ended}", undo)
    return go("entity", merged.survivor_id)


@action
def unmerge(request: Request, id: UUID) -> HttpResponse:
    unmerged = curating.unmerge_entity(request.actor, reading.EntityReference(id=id))
    say(request, f"{unmerged.name} is an entity of its own again.")
    return go("entity", id)


@action
def dismiss(request: Request, id: UUID) -> HttpResponse:
    dismissed = curating.dismiss_merge(request.actor, curating.MergeReference(id=id))
    return done(request, f"{dismissed.absorbed.name} and {dismissed.survivor.name} stay apart.", "graph")


def _elements(subject: Entity, neighbourhood: reading.Neighbourhood) -> list[dict[str, Any]]:
    """The entities and edges in the form that Cytoscape draws."""
    address = functools.partial(link, team=subject.team_id)
    nodes = [
        {"id": str(each.pk), "label": each.name, "href": address("entity", each.pk), "centre": each == subject}
        for each in dict.fromkeys([subject, *neighbourhood.entities])
    ]
    edges = [
        {
            "id": str(fact.pk),
            "source": str(fact.source_id),
            "target": str(fact.target_id),
            "label": fact.relation_type.replace("_", " "),
            "href": address("memory", fact.pk),
            "reviewed": fact.memory.is_reviewed,
        }
        for fact in neighbourhood.facts
    ]
    return [{"data": data} for data in [*nodes, *edges]]
