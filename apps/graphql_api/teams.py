from datetime import datetime
from typing import Any

import strawberry
from strawberry import ID, UNSET, Parent
from strawberry.scalars import JSON

from apps.core.actor import Actor, Role
from apps.graphql_api.common import Connection, DeleteResult
from apps.graphql_api.support import Info, describe_enum, field, given, optional, paging, text_or_null
from apps.teams import agents, audit, makers, members, models, tokens

describe_enum(
    Role,
    "What a token or a member may do. Each role includes the ones before it.",
    READER="Read, search and build context.",
    AGENT="Propose memories, and change its own proposals.",
    CURATOR="Promote, reject, and change or delete anything.",
    ADMIN="Manage members, agents and tokens.",
)


@strawberry.type(description="Whoever is making this request.")
class Viewer:
    name: str = field("What its writes show as `proposedBy`.")
    role: Role = field("What it may do.")
    agent_id: ID | None = text_or_null("agent", "The agent that it is bound to.", ID | None)
    end_user_id: ID | None = text_or_null("end_user", "The end user that it acts for.", ID | None)

    @field("Its team's name.")
    @staticmethod
    def team(actor: Parent[Actor]) -> str:
        return members.team_of(actor).name

    @field("The tags that it is limited to; null for no limit.")
    @staticmethod
    def allowed_tags(actor: Parent[Actor]) -> list[str] | None:
        return actor.tag_limit


@strawberry.type(description="An agent that has written, or has been configured.")
class Agent:
    id: ID = text_or_null("name", "The name that callers use as `agentId`.", ID)
    allowed_tags: list[str] | None = field("The tags that it is limited to; null for no limit.")
    created_at: datetime = field("When it was first named.")


@strawberry.type(description="A bearer token, without its secret.")
class Token:
    id: ID = text_or_null("prefix", "Its public part: the twelve characters after `tl_`.", ID)
    name: str = field("A label for people.")
    role: Role = field("What it may do.")
    agent: Agent | None = field("The agent that it is bound to.")
    end_user_id: ID | None = text_or_null("end_user", "The end user that it is bound to.", ID | None)
    allowed_tags: list[str] | None = field("The tags that it is limited to; null for no limit.")
    reviewed_only: bool = field("Whether it is kept from others' unreviewed writes.")
    created_at: datetime = field("When it was made.")
    expires_at: datetime | None = field("When it stops working.")
    revoked_at: datetime | None = field("When it was revoked.")
    last_used_at: datetime | None = field("When it was last used, to the minute.")

    @field("The person who made it, by hand or with a token of theirs.")
    @staticmethod
    def made_by(token: Parent[models.Token]) -> str | None:
        return token.maker.get_username() if token.maker else None


@strawberry.type(description="A token that has just been made.")
class IssuedToken:
    token: Token = field("Its settings.")
    secret: str = field("What goes after `Bearer`. It is shown only this once.")


@strawberry.input(description="A token to make.")
class TokenInput:
    role: Role = field("What it may do.")
    name: str | None = optional("A label for people.")
    agent_id: ID | None = optional("Bind it to an agent: it then writes only as that agent, within its tags.")
    reviewed_only: bool | None = optional(
        "It reads only what a curator has reviewed, what it wrote itself, and its end user's memories."
    )
    end_user_id: ID | None = optional("Bind it to an end user: it then acts only for them, as an agent at most.")
    tags: list[str] | None = optional("Limit it to these tags.")
    expires_at: datetime | None = optional("When it should stop working; never by default.")


@strawberry.type(description="A person in the team.")
class Member:
    role: Role = field("What they may do.")

    @field("The name that they log in with.")
    @staticmethod
    def username(membership: Parent[models.Membership]) -> str:
        return membership.user.get_username()

    @field("The working tokens that they made, whose role is higher than theirs.", graphql_type=list[Token])
    @staticmethod
    def tokens_above(membership: Parent[models.Membership], info: Info) -> Any:
        role = Role(membership.role) if membership.user.is_active else None
        return makers.tokens_above(info.context.actor, membership.user, role)


@strawberry.type(description="One change. It holds no memory's text.")
class AuditEntry:
    actor: str = field("Who made it.")
    token: ID | None = text_or_null("token", "The token that they used.", ID | None)
    action: str = field("What they did, such as `memory.promoted`.")
    subjects: list[ID] = field("The ids of what they changed.")
    details: JSON = field("The settings involved.")
    created_at: datetime = field("When.")


@strawberry.type
class Query:
    @field("Who you are.", graphql_type=Viewer)
    def viewer(self, info: Info) -> Any:
        return info.context.actor

    @field("The team's agents. Not for limited tokens.", graphql_type=list[Agent])
    def agents(self, info: Info) -> Any:
        return agents.list_agents(info.context.actor)

    @field("The team's tokens. For admins.", graphql_type=list[Token])
    def tokens(self, info: Info) -> Any:
        return tokens.list_tokens(info.context.actor)

    @field("The team's people. For admins.", graphql_type=list[Member])
    def members(self, info: Info) -> Any:
        return members.list_members(info.context.actor)

    @field("Who changed what, latest first. For admins.")
    def audit_log(self, info: Info, first: int = 20, after: str | None = UNSET) -> Connection[AuditEntry]:
        return Connection(page=audit.read_log(info.context.actor, audit.AuditFilter(), paging(first, after)))


@strawberry.type
class Mutation:
    @field("Limit an agent to some tags; null lifts the limit. For admins.", graphql_type=Agent)
    def configure_agent(self, info: Info, agent_id: ID, allowed_tags: list[str] | None) -> Any:
        settings = agents.AgentSettings(agent_id=agent_id, allowed_tags=allowed_tags)
        return agents.configure_agent(info.context.actor, settings)

    @field("Make a token. For admins.", graphql_type=IssuedToken)
    def create_token(self, info: Info, input: TokenInput) -> Any:
        return tokens.create_token(info.context.actor, tokens.NewToken(**given(input)))

    @field("Stop a token from working, at once. For admins.", graphql_type=Token)
    def revoke_token(self, info: Info, id: ID) -> Any:
        return tokens.revoke_token(info.context.actor, tokens.TokenReference(id=id))

    @field("Change a member's role. `revokeTokens` also revokes its `tokensAbove`. For admins.", graphql_type=Member)
    def set_member_role(self, info: Info, username: str, role: Role, revoke_tokens: bool = False) -> Any:
        member = members.MemberRole(username=username, role=role)
        return members.change_role(info.context.actor, member, revoke_tokens=revoke_tokens)

    @field("Take a person out of the team. `revokeTokens` also revokes the tokens that they made. For admins.")
    def remove_member(self, info: Info, username: str, revoke_tokens: bool = False) -> DeleteResult:
        member = members.MemberReference(username=username)
        left = members.remove_member(info.context.actor, member, revoke_tokens=revoke_tokens)
        return DeleteResult(deleted=1, warning=makers.describe(left) or None)
