"""What a team's admins manage."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html

from apps.backoffice.base import TeamAdmin, actors_in
from apps.core.actor import Actor, Role
from apps.core.errors import Conflict
from apps.teams import makers, members
from apps.teams.agents import AgentSettings, configure_agent
from apps.teams.directory import TeamName, create_team, rename_team
from apps.teams.models import Agent, Membership, Team, Token
from apps.teams.tokens import TokenReference, revoke_token
from apps.upkeep.models import UpkeepSettings
from apps.upkeep.removal import SettingsChange, change_settings, newly_removed
from apps.upkeep.team_deletion import count_contents, delete_team


class TeamsAdmin(TeamAdmin):
    """A superuser adds, renames and deletes teams. Other staff only see their own."""

    team_path = "id"
    list_display = ("name", "created_at")
    search_fields = ("name",)
    editable = ("name",)

    def has_add_permission(self, request: Any, obj: Team | None = None) -> bool:
        return bool(request.user.is_superuser)

    has_change_permission = has_delete_permission = has_add_permission  # type: ignore[assignment]

    def has_view_permission(self, request: Any, obj: Any = None) -> bool:
        # A superuser may open this page even when no team is left.
        return request.user.is_superuser or super().has_view_permission(request, obj)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def change(self, actor: Actor, team: Team, fields: dict[str, Any]) -> None:
        rename_team(actor, TeamName(**fields))

    def add(self, request: HttpRequest, fields: dict[str, Any]) -> Team:
        return create_team(TeamName(**fields))

    def response_add(self, request: HttpRequest, obj: Team, *arguments: Any, **options: Any) -> HttpResponse:
        address = reverse("admin:teams_membership_add", query={"team": obj.pk, "role": Role.ADMIN.value})
        messages.info(request, format_html('It has no members yet. <a href="{}">Give it its first admin</a>.', address))
        return super().response_add(request, obj, *arguments, **options)

    def describe(self, team: Team) -> str:
        counts = count_contents(Actor.system(team.pk, "admin"))
        held = ", ".join(f"{sort}: {count:,}" for sort, count in counts.items())
        return f"{team} ({held})"

    def remove(self, actor: Actor, team: Team) -> None:
        delete_team(actor)


class _ForAdmins(TeamAdmin):
    role_to_view = role_to_change = Role.ADMIN


class MembershipAdmin(_ForAdmins):
    list_display = ("user", "role", "team")
    list_filter = ("role",)
    search_fields = ("user__username",)
    editable = ("role",)
    autocomplete_fields = ("user",)

    def has_add_permission(self, request: Any) -> bool:
        """Accounts span teams, so only a superuser picks one. A team's admin sends an invitation."""
        return bool(request.user.is_superuser)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        names = super().get_readonly_fields(request, obj)
        return names if obj else [name for name in names if name not in ("team", "user")]

    def add(self, request: HttpRequest, fields: dict[str, Any]) -> Membership:
        return members.admit(actors_in(request)[fields["team"]], fields["user"], Role(fields["role"]))

    def change(self, actor: Actor, member: Membership, fields: dict[str, Any]) -> None:
        members.change_role(actor, members.MemberRole(username=member.user.username, **fields))

    def save_model(self, request: HttpRequest, obj: Membership, *_: Any, **__: Any) -> None:
        offer_to_revoke(request, makers.tokens_above(Actor.system(obj.team_id, "admin"), obj.user, Role(obj.role)))

    def describe(self, member: Membership) -> str:
        made = tokens_made(member)
        return f"{member}. {makers.describe(made)}" if made else str(member)

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        super().delete_model(request, obj)
        offer_to_revoke(request, tokens_made(obj))

    def remove(self, actor: Actor, member: Membership) -> None:
        members.remove_member(actor, members.MemberReference(username=member.user.username))


def tokens_made(member: Membership) -> list[Token]:
    return makers.tokens_above(Actor.system(member.team_id, "admin"), member.user, None)


def offer_to_revoke(request: HttpRequest, tokens: list[Token]) -> None:
    if tokens:
        these = reverse("admin:teams_token_changelist", query={"prefix__in": ",".join(each.prefix for each in tokens)})
        messages.warning(
            request, format_html('{} <a href="{}">Choose which to revoke</a>.', makers.describe(tokens), these)
        )


class AgentAdmin(TeamAdmin):
    role_to_change = Role.ADMIN
    list_display = ("name", "allowed_tags", "team", "created_at")
    search_fields = ("name",)
    editable = ("allowed_tags",)

    def change(self, actor: Actor, agent: Agent, fields: dict[str, Any]) -> None:
        configure_agent(actor, AgentSettings(agent_id=agent.name, **fields))


class TokenAdmin(_ForAdmins):
    list_display = ("prefix", "name", "role", "agent", "allowed_tags", "team", "maker", "last_used_at", "revoked_at")
    list_select_related = ("agent", "team", "maker")
    list_filter = ("role",)
    search_fields = ("prefix", "name")
    actions = ("revoke",)

    @admin.action(description="Revoke", permissions=["curate"])
    def revoke(self, request: HttpRequest, rows: QuerySet[Token]) -> None:
        self.apply(request, rows, "Revoked", lambda actor, row: revoke_token(actor, TokenReference(id=row.prefix)))


class AuditAdmin(_ForAdmins):
    list_display = ("created_at", "actor", "action", "details", "team")
    list_filter = ("action", "created_at")
    search_fields = ("actor", "token", "subjects")
    ordering = ("-created_at",)


class UpkeepAdmin(_ForAdmins):
    editable = (
        "evicts",
        "evict_after_days",
        "evict_below_confidence",
        "run_retention_days",
        "expired_curated_days",
        "audit_retention_days",
    )
    list_display = ("team", *editable)

    def change(self, actor: Actor, settings: UpkeepSettings, fields: dict[str, Any]) -> None:
        change = SettingsChange(**fields)
        if doomed := {sort: count for sort, count in newly_removed(actor, change).items() if count}:
            listed = " and ".join(f"{count:,} more {sort}" for sort, count in doomed.items())
            raise Conflict(f"That would delete {listed}. Save it in the Browser, which lists them first.")
        change_settings(actor, change)
