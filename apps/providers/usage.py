from django.db.models import F
from django.utils import timezone

from apps.core.actor import Actor, Role
from apps.providers.models import ModelUsage

_ROWS_SHOWN = 400


def record_usage(team_id: int, model: str, input_tokens: int, output_tokens: int) -> None:
    usage, _ = ModelUsage.objects.get_or_create(team_id=team_id, day=timezone.now().date(), model=model)
    ModelUsage.objects.filter(pk=usage.pk).update(
        calls=F("calls") + 1,
        input_tokens=F("input_tokens") + input_tokens,
        output_tokens=F("output_tokens") + output_tokens,
    )


def read_usage(actor: Actor) -> list[ModelUsage]:
    actor.require_every_tag(Role.READER, "read the use of language models")
    return list(ModelUsage.objects.filter(team_id=actor.team_id).order_by("-day", "model")[:_ROWS_SHOWN])
