from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest

from apps.backoffice.base import TeamAdmin
from apps.core.actor import Actor
from apps.core.errors import Invalid
from apps.graph import curating
from apps.graph.facts import FactEnd, end_fact
from apps.graph.models import Edge, Entity, Merge
from apps.graph.reading import EntityReference


class EntityAdmin(TeamAdmin):
    list_display = ("name", "type", "aliases", "merged_into", "is_suspect", "team")
    list_select_related = ("merged_into", "team")
    list_filter = ("type", "is_suspect")
    search_fields = ("name", "aliases")
    ordering = ("name",)
    editable = ("name", "type")
    actions = ("merge", "unmerge")

    def change(self, actor: Actor, entity: Entity, fields: dict[str, Any]) -> None:
        curating.edit_entity(actor, curating.EntityEdit(id=entity.pk, **fields))

    @admin.action(description="Merge into the one with the most facts", permissions=["curate"])
    def merge(self, request: HttpRequest, rows: QuerySet[Entity]) -> None:
        facts = Count("outgoing", distinct=True) + Count("incoming", distinct=True)
        survivor, *others = rows.annotate(facts=facts).order_by("-facts", "name")
        if not others:
            raise Invalid("Select at least two entities.")

        def act(actor: Actor, row: Entity) -> None:
            curating.merge_entities(actor, curating.EntityMerge(id=row.pk, into=survivor.pk))

        self.apply(request, others, f"Into {survivor}, merged", act)

    @admin.action(description="Unmerge", permissions=["curate"])
    def unmerge(self, request: HttpRequest, rows: QuerySet[Entity]) -> None:
        self.apply(
            request, rows, "Unmerged", lambda actor, row: curating.unmerge_entity(actor, EntityReference(id=row.pk))
        )


class EdgeAdmin(TeamAdmin):
    team_path = "memory__team"
    list_display = ("source", "relation_type", "target", "valid_at", "invalid_at", "is_exclusive")
    list_select_related = ("source", "target", "memory")
    list_filter = ("is_exclusive", "memory__tier")
    search_fields = ("source__name", "target__name", "relation_type", "memory__content")
    ordering = ("-valid_at",)
    actions = ("end",)

    @admin.action(description="End now", permissions=["curate"])
    def end(self, request: HttpRequest, rows: QuerySet[Edge]) -> None:
        self.apply(request, rows, "Ended", lambda actor, row: end_fact(actor, FactEnd(id=row.pk)))


class MergeAdmin(TeamAdmin):
    list_display = ("absorbed", "survivor", "status", "made_by", "team", "created_at")
    list_filter = ("status",)
    search_fields = ("absorbed__name", "survivor__name")
    actions = ("accept", "dismiss")

    @admin.action(description="Merge", permissions=["curate"])
    def accept(self, request: HttpRequest, rows: QuerySet[Merge]) -> None:
        def act(actor: Actor, row: Merge) -> None:
            curating.merge_entities(actor, curating.EntityMerge(id=row.absorbed_id, into=row.survivor_id))

        self.apply(request, rows, "Merged", act)

    @admin.action(description="Keep apart", permissions=["curate"])
    def dismiss(self, request: HttpRequest, rows: QuerySet[Merge]) -> None:
        def act(actor: Actor, row: Merge) -> None:
            curating.dismiss_merge(actor, curating.MergeReference(id=row.pk))

        self.apply(request, rows, "Dismissed", act)
