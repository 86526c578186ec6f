"""Memories and documents, which share their review actions."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ActionForm
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator

from apps.backoffice.base import RevisedAdmin
from apps.core.actor import Actor
from apps.core.errors import Invalid
from apps.core.prefetching import prefetch_together
from apps.documents import review as document_review
from apps.documents.erasing import delete_document
from apps.documents.models import Document
from apps.documents.reading import DocumentReference
from apps.documents.uploading import retry_document
from apps.memories.filters import with_status
from apps.memories.indexing.index_entries import embed_again
from apps.memories.inputs import MemoryEdit, MemoryReference, Rejection
from apps.memories.models import STAGED, Memory, Status, Tier
from apps.memories.review import promoting
from apps.memories.review.consequences import endings_of
from apps.memories.review.decisions import Decision, decide
from apps.memories.writing.editing import edit_memory
from apps.memories.writing.erasing import delete_memory
from apps.memories.writing.locking import etag_of


class ReviewActionForm(ActionForm):
    tier = forms.ChoiceField(label="Tier:", choices=Tier.choices[1:], initial=Tier.FACTS, required=False)
    tags = forms.CharField(label="Tags:", required=False, widget=forms.TextInput({"placeholder": "With commas"}))


def _tags_typed(request: HttpRequest) -> list[str]:
    if tags := [tag for tag in request.POST.get("tags", "").split(",") if tag.strip()]:
        return tags
    raise Invalid("Type the new tags beside the action.")


class StatusFilter(admin.SimpleListFilter):
    """Django's plain filter would miss expired memories, which are stored as active."""

    title, parameter_name = "status", "status__exact"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return Status.choices

    def queryset(self, request: HttpRequest, queryset: QuerySet[Memory]) -> QuerySet[Memory]:
        return queryset.filter(with_status(Status(str(self.value())))) if self.value() in Status.values else queryset


class MemoryAdmin(RevisedAdmin):
    list_display = (
        "text",
        "tier",
        "state",
        "kind",
        "tags",
        "project",
        "proposed_by",
        "team",
        "shown_revision",
        "occurred_at",
    )
    list_filter = ("tier", StatusFilter, "kind", "awaits_review", "occurred_at")
    search_fields = (
        "content",
        "key",
        "agent_id__exact",
        "project__exact",
        "source__exact",
        "run_id__exact",
        "id__iexact",
    )
    ordering = ("-occurred_at",)
    exclude = ("status",)
    editable = ("content", "tags", "metadata", "confidence", "expires_at")
    action_form = ReviewActionForm
    actions = ("promote", "reject", "retag", "re_embed")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Memory]:
        return super().get_queryset(request).exclude(status=STAGED)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["state", *(name for name in super().get_readonly_fields(request, obj) if name != "status")]

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        prefetch_together(list(changelist.result_list))
        return changelist

    def describe(self, memory: Memory) -> str:
        return Truncator(memory.searchable_text[:200]).chars(100)

    def text(self, memory: Memory) -> str:
        endings = endings_of(Actor.system(memory.team_id, "admin"), memory)
        warnings = format_html_join(
            "", "<br><em>Promoting it will end: {}</em>", ([self.describe(each)] for each in endings)
        )
        etag = format_html('<input type="hidden" name="endings-{}" value="{}">', memory.pk, etag_of(endings))
        return format_html("{}{}{}", self.describe(memory), warnings, etag)

    @admin.display(description="status", ordering="status")
    def state(self, memory: Memory) -> str:
        return memory.current_status.label

    def change(self, actor: Actor, memory: Memory, fields: dict[str, Any]) -> None:
        content = fields["content"].replace("\r\n", "\n")
        # A form trims the text and changes its line breaks, which is not an edit.
        is_same = content == memory.content.replace("\r\n", "\n").strip()
        wanted = fields | {"content": None if is_same else content, "metadata": fields["metadata"] or {}}
        edit_memory(actor, MemoryEdit(id=memory.pk, **wanted))

    def remove(self, actor: Actor, memory: Memory) -> None:
        delete_memory(actor, MemoryReference(id=memory.pk))

    @admin.action(description="Promote to the tier", permissions=["curate"])
    def promote(self, request: HttpRequest, rows: QuerySet[Memory]) -> None:
        def act(actor: Actor, row: Memory) -> None:
            # The admin was not shown the warnings of a row on another page, so its promotion must supersede nothing.
            seen = self.as_seen(request, row) | {"endings_seen": request.POST.get(f"endings-{row.pk}", etag_of([]))}
            decide(actor, Decision(**seen, tier=request.POST.get("tier", "")))

        self.apply(request, rows, f"Promoted to {request.POST.get('tier')}", act)

    @admin.action(description="Reject", permissions=["curate"])
    def reject(self, request: HttpRequest, rows: QuerySet[Memory]) -> None:
        def act(actor: Actor, row: Memory) -> None:
            promoting.reject(actor, Rejection(**self.as_seen(request, row)))

        self.apply(request, rows, "Rejected", act)

    @admin.action(description="Replace the tags", permissions=["curate"])
    def retag(self, request: HttpRequest, rows: QuerySet[Memory]) -> None:
        tags = _tags_typed(request)

        def act(actor: Actor, row: Memory) -> None:
            edit_memory(actor, MemoryEdit(**self.as_seen(request, row), tags=tags))

        self.apply(request, rows, "Retagged", act)

    @admin.action(description="Embed again", permissions=["curate"])
    def re_embed(self, request: HttpRequest, rows: QuerySet[Memory]) -> None:
        self.apply(request, rows, "Queued", lambda actor, row: embed_again(actor, MemoryReference(id=row.pk)))


class DocumentAdmin(RevisedAdmin):
    list_display = ("name", "tier", "status", "tags", "project", "chunk_count", "proposed_by", "team", "shown_revision")
    list_filter = ("tier", "status")
    search_fields = ("name", "source", "project__exact")
    ordering = ("-created_at",)
    editable = ("tags",)
    action_form = ReviewActionForm
    actions = ("promote", "reject", "retag", "retry")

    def change(self, actor: Actor, document: Document, fields: dict[str, Any]) -> None:
        document_review.retag_document(actor, document_review.DocumentTags(id=document.pk, **fields))

    def remove(self, actor: Actor, document: Document) -> None:
        delete_document(actor, DocumentReference(id=document.pk))

    @admin.action(description="Promote to the tier", permissions=["curate"])
    def promote(self, request: HttpRequest, rows: QuerySet[Document]) -> None:
        def act(actor: Actor, row: Document) -> None:
            promotion = document_review.DocumentPromotion(**self.as_seen(request, row), tier=request.POST.get("tier"))
            document_review.promote_document(actor, promotion)

        self.apply(request, rows, f"Promoted to {request.POST.get('tier')}", act)

    @admin.action(description="Reject", permissions=["curate"])
    def reject(self, request: HttpRequest, rows: QuerySet[Document]) -> None:
        def act(actor: Actor, row: Document) -> None:
            document_review.reject_document(actor, document_review.DocumentRejection(**self.as_seen(request, row)))

        self.apply(request, rows, "Rejected", act)

    @admin.action(description="Replace the tags", permissions=["curate"])
    def retag(self, request: HttpRequest, rows: QuerySet[Document]) -> None:
        tags = _tags_typed(request)
        self.apply(request, rows, "Retagged", lambda actor, row: self.change(actor, row, {"tags": tags}))

    @admin.action(description="Retry", permissions=["curate"])
    def retry(self, request: HttpRequest, rows: QuerySet[Document]) -> None:
        self.apply(request, rows, "Queued", lambda actor, row: retry_document(actor, DocumentReference(id=row.pk)))
