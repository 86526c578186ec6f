"""Tokens that give more than the person who made them now has.

Lowering someone's access revokes nothing by itself, since the team's agents may run on tokens that they made.
"""

from django.contrib.auth.models import User

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.teams.models import Membership, Token
from apps.teams.tokens import TokenReference, list_tokens, revoke_token


def tokens_above(actor: Actor, maker: User, role: Role | None) -> list[Token]:
    """The working tokens that a person made, directly or through another token, with more than this role.

    None is no role.
    """
    return [token for token in list_tokens(actor) if token.maker_id == maker.pk and _is_above(token, role)]


def tokens_above_their_makers(actor: Actor) -> list[Token]:
    members = Membership.objects.filter(team_id=actor.team_id, user__is_active=True)
    roles = {member.user_id: Role(member.role) for member in members}
    return [token for token in _made_by_people(actor) if _is_above(token, roles.get(token.maker_id or 0))]


@atomic_write
def revoke_all(actor: Actor, tokens: list[Token]) -> None:
    for token in tokens:
        revoke_token(actor, TokenReference(id=token.prefix))


def describe(tokens: list[Token]) -> str:
    named = ", ".join(f"{token.prefix} ({token.name or token.role})" for token in tokens)
    return f"These tokens of theirs give more than they now have, and work until revoked: {named}." if tokens else ""


def _made_by_people(actor: Actor) -> list[Token]:
    """A deleted account leaves no maker, so its tokens are found by the names that signed them, oldest first."""
    found: dict[str, Token] = {}
    for token in list_tokens(actor):
        if token.maker_id or token.created_by.startswith("user:") or token.created_by in found:
            found[f"token:{token.prefix}"] = token
    return list(found.values())


def _is_above(token: Token, role: Role | None) -> bool:
    is_working = not (token.revoked_at or token.has_expired)
    return is_working and (role is None or Role.values.index(token.role) > Role.values.index(role))
