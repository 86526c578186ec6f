"""Users, who span teams. Taking one away must leave each of their teams an admin."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib.admin import ModelAdmin
from django.contrib.auth import admin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from apps.backoffice.base import actors_in, showing_refusal
from apps.backoffice.teams import offer_to_revoke, tokens_made
from apps.core.actor import Actor, Role
from apps.core.errors import Conflict, Forbidden
from apps.teams import connections, makers, members


class _Form(UserChangeForm):  # type: ignore[type-arg]
    def clean_is_active(self) -> bool:
        if self.instance.is_active and not self.cleaned_data["is_active"]:
            for membership in self.instance.memberships.all():
                member = members.MemberReference(username=self.instance.username)
                try:
                    members.check_may_leave(Actor.system(membership.team_id, "admin"), member)
                except Conflict as refusal:
                    raise forms.ValidationError(f"{membership.team}: {refusal.message}") from None
        return bool(self.cleaned_data["is_active"])


class UserAdmin(admin.UserAdmin):  # type: ignore[type-arg]
    form = _Form

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not obj.is_active:
            for membership in obj.memberships.all():
                connections.end_connections_of(Actor.system(membership.team_id, "admin"), obj)
                offer_to_revoke(request, tokens_made(membership))

    @transaction.atomic
    def delete_model(self, request: HttpRequest, obj: User) -> None:
        for membership in obj.memberships.select_related("team"):
            if membership.team not in actors_in(request):
                raise Forbidden(f"{obj} is also in a team that you are not in.")
            try:
                member = members.MemberReference(username=obj.username)
                members.remove_member(actors_in(request)[membership.team], member)
            except Conflict as refusal:
                raise Conflict(f"{membership}: {refusal.message}") from None
        admins = [actor for actor in actors_in(request).values() if actor.has(Role.ADMIN)]
        # This includes tokens in teams that the user left earlier.
        left = [token for actor in admins for token in makers.tokens_above(actor, obj, None)]
        obj.delete()
        offer_to_revoke(request, left)

    def delete_queryset(self, request: HttpRequest, queryset: Iterable[User]) -> None:
        for user in queryset:
            self.delete_model(request, user)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """A user's invitation links are deleted with the user, though nobody may delete one by itself."""
        listed, counts, _, protected = super().get_deleted_objects(objs, request)
        return listed, counts, set(), protected

    def delete_view(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponse:
        return showing_refusal(super().delete_view, request, *arguments, **options)

    def changelist_view(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponse:
        return showing_refusal(transaction.atomic(super().changelist_view), request, *arguments, **options)


class IdentityAdmin(ModelAdmin):  # type: ignore[type-arg]
    """Read-only, and for superusers, since accounts span teams."""

    list_display = ("user", "issuer", "subject")
    search_fields = ("user__username", "subject")

    def has_view_permission(self, request: Any, obj: object = None) -> bool:
        return bool(request.user.is_superuser)

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
