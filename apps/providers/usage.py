from django.db.models import F, Sum
from django.utils import timezone

from apps.core.actor import Actor, Role
from apps.core.work import Postponed
from apps.providers.models import ModelUsage
from apps.teams.models import Policy

_ROWS_SHOWN = 400


def record_usage(team_id: int, model: str, input_tokens: int, output_tokens: int) -> None:
    usage, _ = ModelUsage.objects.get_or_create(team_id=team_id, day=timezone.now().date(), model=model)
    ModelUsage.objects.filter(pk=usage.pk).update(
        calls=F("calls") + 1,
        input_tokens=F("input_tokens") + input_tokens,
        output_tokens=F("output_tokens") + output_tokens,
    )


def tokens_spent_today(team_id: int) -> int:
    today = ModelUsage.objects.filter(team_id=team_id, day=timezone.now().date())
    return int(today.aggregate(total=Sum(F("input_tokens") + F("output_tokens")))["total"] or 0)


def is_past_cap(policy: Policy) -> bool:
    return policy.daily_token_cap is not None and tokens_spent_today(policy.team_id) >= policy.daily_token_cap


def require_tokens_left(policy: Policy) -> None:
    if is_past_cap(policy):
        raise Postponed(
            "It waits, since the team has spent its model tokens for today (UTC). An admin can raise the cap."
        )


def read_usage(actor: Actor) -> list[ModelUsage]:
    actor.require_every_tag(Role.READER, "read the use of language models")
    return list(ModelUsage.objects.filter(team_id=actor.team_id).order_by("-day", "model")[:_ROWS_SHOWN])
