"""The team's people, and the links that let them in."""

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect

from apps.browser.addresses import go, link
from apps.browser.fields import given
from apps.browser.notices import done, say, undo_by
from apps.browser.pages import Request, action, page, show
from apps.browser.questions import confirm, etag_for, require_unchanged
from apps.core.actor import Role
from apps.teams import invitations, makers, members
from apps.teams.models import Token
from apps.teams.passwordless import may_use_password


@page
def index(request: Request) -> HttpResponse:
    return _show_members(request)


@action
def add(request: Request) -> HttpResponse:
    fields = given(request.POST, "username", "role", "password")
    if "password" in fields:  # As the form of version 0.1.0 sends it.
        member = members.create_user(request.actor, members.NewUser(**fields))
        return done(request, f"{member.user} can now log in.", "members")
    return _show_link(request, invitations.invite(request.actor, request.user, members.MemberRole(**fields)))


@action
def offer_reset(request: Request) -> HttpResponse:
    return _show_link(request, invitations.offer_reset(request.actor, request.user, _member(request)))


@action
def withdraw(request: Request) -> HttpResponse:
    withdrawn = invitations.withdraw(request.actor, invitations.InvitationReference(**given(request.POST, "id")))
    say(request, f"The link for {withdrawn.username} no longer works.")
    return go("members")


@action
def change(request: Request) -> HttpResponse:
    actor, member = request.actor, members.MemberRole(**given(request.POST, "username", "role"))
    before, is_oneself = members.membership_of(actor, member), member.username == request.user.username
    require_unchanged(request, before.role)
    is_lowered = Role.values.index(member.role) < Role.values.index(before.role)
    above = makers.tokens_above(actor, before.user, member.role) if is_lowered else []
    if is_lowered and (is_oneself or above):
        members.check_may_leave(actor, member)
        stakes = [member.role, [token.prefix for token in above]]
        question = "step_down" if is_oneself else "lower_role"
        confirm(request, question, stakes, role=member.role, person=before.user, tokens=above)
    with transaction.atomic():
        members.change_role(actor, member)
        of_tokens = _revoke_ticked(request, above)
    undo = undo_by(request, "change-member", username=member.username, role=before.role, seen=etag_for(member.role))
    say(request, f"{member.username} now has the {member.role} role.{of_tokens}", None if is_oneself else undo)
    return go("memories" if is_oneself else "members")


@action
def remove(request: Request) -> HttpResponse:
    actor, member = request.actor, _member(request)
    members.check_may_leave(actor, member)
    leaver = members.membership_of(actor, member).user
    made = makers.tokens_above(actor, leaver, None)
    confirm(request, "remove_member", [token.prefix for token in made], leaver=leaver, tokens=made)
    with transaction.atomic():
        members.remove_member(actor, member)
        of_tokens = _revoke_ticked(request, made)
    say(request, f"{member.username} is no longer in the team.{of_tokens}")
    return redirect("/") if member.username == request.user.username else go("members")


def _revoke_ticked(request: Request, offered: list[Token]) -> str:
    ticked = [token for token in offered if token.prefix in request.POST.getlist("revoke")]
    makers.revoke_all(request.actor, ticked)
    return f" Of their tokens, revoked {len(ticked)} and kept {len(offered) - len(ticked)}." if offered else ""


def _member(request: Request) -> members.MemberReference:
    return members.MemberReference(**given(request.POST, "username"))


def _show_link(request: Request, issued: invitations.IssuedLink) -> HttpResponse:
    """Answers with the page itself, since a redirect would have to keep the secret somewhere."""
    say(request, f"Made a link for {issued.invitation.username}.")
    address = request.build_absolute_uri(link("join", code=issued.code))
    response = _show_members(request, issued=issued.invitation, address=address)
    response["HX-Push-Url"] = "false"
    return response


def _show_members(request: Request, **context: object) -> HttpResponse:
    people, links = members.list_members(request.actor), invitations.list_invitations(request.actor)
    context |= {"roles": Role.values, "has_passwords": may_use_password()}
    return show(request, "settings/members", members=people, invitations=links, **context)
