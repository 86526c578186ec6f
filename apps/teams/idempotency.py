"""Idempotency keys, which make a retried write harmless."""

from apps.core.actor import Actor
from apps.core.errors import Conflict
from apps.core.ids import digest_of
from apps.core.inputs import Input, Name
from apps.core.projects import digest_suffix
from apps.teams.models import IdempotentRequest


class Retriable(Input):
    idempotency_key: Name | None = None


def is_retry(actor: Actor, request: Retriable) -> bool:
    """Call this in the write's transaction, so that a concurrent retry waits and a failed write frees the key."""
    if request.idempotency_key is None:
        return False
    digest = digest_of(type(request).__name__, request.model_dump(mode="json"))
    earlier, is_first = IdempotentRequest.objects.get_or_create(
        id=digest_of(actor.team_id, actor.name, request.idempotency_key, *digest_suffix(actor.end_user, actor.project)),
        defaults={**actor.scope.own, "digest": digest},
    )
    if earlier.digest != digest:
        raise Conflict("Was used for a different request. Use a new key for each.", field="idempotency_key")
    return not is_first
