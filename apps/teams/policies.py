from typing import Annotated, Any

from pydantic import Field

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.inputs import Input, lenient
from apps.teams import audit
from apps.teams.models import Policy, SecretPolicy


class PolicyChange(Input):
    """Fields left out stay as they are."""

    secrets: Annotated[SecretPolicy, lenient(str.lower)] | None = None
    judges: bool | None = None
    summarises: bool | None = None
    #: Giving None lifts the cap.
    daily_token_cap: Annotated[int, Field(ge=0, lt=2**31)] | None = None

    @property
    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True) | self.model_dump(include={"daily_token_cap"}, exclude_unset=True)


def policy_of(team_id: int) -> Policy:
    return Policy.objects.filter(team_id=team_id).first() or Policy(team_id=team_id)


def read_policy(actor: Actor) -> Policy:
    actor.require_whole_team(Role.ADMIN, "manage the policy")
    return policy_of(actor.team_id)


@atomic_write
def change_policy(actor: Actor, change: PolicyChange) -> Policy:
    policy = read_policy(actor)
    was = {name: getattr(policy, name) for name in change.given}
    audit.record(actor, "policy.configured", [actor.team_id], **change.given, was=was)
    return Policy.objects.update_or_create(team_id=actor.team_id, defaults=change.given)[0]
