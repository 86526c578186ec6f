"""Every model, but for the two with composite keys, which Django's admin cannot show."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from apps.backoffice import curation, graph, structured, teams, users
from apps.backoffice.base import TeamAdmin
from apps.context.models import Receipt
from apps.core.actor import Role
from apps.documents.models import Document, Upload
from apps.feedback.models import FeedbackChange, RecordFeedback
from apps.graph.models import Edge, Entity, Merge
from apps.index.models import CommonTerm, Corpus, EmbeddingJob, Space, TermList
from apps.insights.models import Check, QuestionGroup, Reassurance, Recall, Report
from apps.learning.models import Learning, ThreadToSummarise
from apps.memories.models import Census, Citation, Flag, Judgement, Memory, Revision
from apps.notifications.models import Delivery, Webhook
from apps.providers.models import ModelUsage
from apps.runs.models import Run
from apps.semantic.models import Change, Tree
from apps.teams.models import (
    Agent,
    AuditEntry,
    Connection,
    GroupGrant,
    IdempotentRequest,
    Identity,
    Invitation,
    Membership,
    Policy,
    Team,
    Token,
)
from apps.upkeep.models import UpkeepSettings


class Site(admin.AdminSite):
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """With passwords off, the admin's own form is of no use, so the Browser's login page stands in."""
        if settings.TEAMLORE_PASSWORD_LOGIN or request.user.is_authenticated:
            return super().login(request, extra_context)
        return redirect_to_login(request.GET.get("next", reverse("admin:index")))


site = Site()
site.site_header = site.site_title = "Teamlore admin"
site.index_title = "Curation"
site.site_url = "/memory"
site.enable_nav_sidebar = False  # The lists need the width that the sidebar would take.

site.register(User, users.UserAdmin)
site.register(Identity, users.IdentityAdmin)
site.register(Memory, curation.MemoryAdmin)
site.register(Document, curation.DocumentAdmin)
site.register(Entity, graph.EntityAdmin)
site.register(Edge, graph.EdgeAdmin)
site.register(Merge, graph.MergeAdmin)
site.register(RecordFeedback, structured.FeedbackAdmin)
site.register(Run, structured.RunAdmin)
site.register(Team, teams.TeamsAdmin)
site.register(Membership, teams.MembershipAdmin)
site.register(Agent, teams.AgentAdmin)
site.register(Token, teams.TokenAdmin)
site.register(AuditEntry, teams.AuditAdmin)
site.register(UpkeepSettings, teams.UpkeepAdmin)


@admin.register(Upload, site=site)
class UploadAdmin(TeamAdmin):
    team_path = "document__team"
    list_display = ("document", "writer_name", "due_at", "attempts", "error")
    search_fields = ("document__name",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Upload]:
        return super().get_queryset(request).defer("data")


def _read_only(model: type[Model], columns: str, search: str = "", filters: str = "", **options: Any) -> None:
    lists = {"list_display": columns.split(), "search_fields": search.split(), "list_filter": filters.split()}
    site.register(model, TeamAdmin, **lists, **options)


_read_only(Revision, "memory number action actor tier created_at", "content actor", "action", team_path="memory__team")
_read_only(
    Flag,
    "memory fault flagged_by comment created_at",
    "flagged_by",
    "fault",
    team_path="memory__team",
    role_to_view=Role.CURATOR,
)
_read_only(Citation, "memory message", team_path="memory__team")
_read_only(Judgement, "memory verdict other due_at error", filters="verdict", team_path="memory__team")
_read_only(Learning, "id state writer_name run_id error created_at", "run_id writer_name")
_read_only(ThreadToSummarise, "thread tags due_at error team", "thread")
_read_only(Policy, "team secrets judges summarises daily_token_cap time_zone recall_days", role_to_view=Role.ADMIN)
_read_only(Tree, "agent revision", "agent__name", team_path="agent__team")
_read_only(Change, "key tree revision is_deletion author created_at", "key author", team_path="tree__agent__team")
_read_only(
    FeedbackChange, "feedback revision status updated_by", "feedback__row_id", "status", team_path="feedback__team"
)
_read_only(Receipt, "run_id agent_id memory revision created_at", "run_id agent_id", "created_at")
_read_only(Recall, "task agent_id is_unanswered helped created_at", "task run_id", "helped", role_to_view=Role.CURATOR)
_read_only(Check, "task passes ran_at saved_by team", "task", role_to_view=Role.CURATOR)
_read_only(QuestionGroup, "id size is_dismissed answered_at team", role_to_view=Role.CURATOR)
_read_only(Report, "team days taken_at", role_to_view=Role.CURATOR)
_read_only(Reassurance, "memory concern created_at", team_path="memory__team", role_to_view=Role.CURATOR)
_read_only(ModelUsage, "day model calls input_tokens output_tokens team", "model", "model day")
_read_only(Space, "model recipe dimensions is_active team", "model", "is_active")
_read_only(EmbeddingJob, "memory_id space queued_at due_at attempts error", "error", "is_bulk", team_path="space__team")
_read_only(Census, "team has_end_users total storage_bytes taken_at", role_to_view=Role.CURATOR)
_read_only(Corpus, "team size average_length")
_read_only(TermList, "memory_id length team", "memory_id__iexact")
_read_only(CommonTerm, "term frequency team")
_read_only(Invitation, "username role issuer expires_at team", "username", role_to_view=Role.ADMIN)
_read_only(IdempotentRequest, "id team created_at", filters="created_at")
_read_only(GroupGrant, "group kind role team", "group", role_to_view=Role.ADMIN)
_read_only(Connection, "__str__ client_id redirect_host", team_path="token__team", role_to_view=Role.ADMIN)
_read_only(Webhook, "host events format team", role_to_view=Role.ADMIN)
_read_only(Delivery, "event webhook attempts error created_at", team_path="webhook__team", role_to_view=Role.ADMIN)
