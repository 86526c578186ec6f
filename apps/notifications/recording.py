"""Noting what webhooks are to be told, in the transaction of the change itself."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from apps.core.actor import Actor
from apps.memories.models import Memory
from apps.notifications.models import Delivery, Event, Webhook

_EVENTS_BY_ACTION = {
    "memory.flagged": Event.FLAGS,
    "check.failed": Event.CHECKS,
    "memory.promoted": Event.PROMOTIONS,
    "document.promoted": Event.PROMOTIONS,
    "document.uploaded": Event.PROPOSALS,
}
#: A failed upload is reported under its document's id. A failed delivery is not reported, since that would loop.
_UNTOLD_FAILURES = {"upload", "delivery"}


def on_audit_entry(actor: Actor, action: str, subjects: Sequence[str]) -> None:
    if event := _EVENTS_BY_ACTION.get(action):
        _record(actor.team_id, event, subjects)


def on_revision(actor: Actor, memories: Sequence[Memory]) -> None:
    _record(actor.team_id, Event.PROPOSALS, [each.pk for each in memories if each.revision == 1 and each.needs_review])


def on_secret(actor: Actor, memories: Sequence[Memory]) -> None:
    _record(actor.team_id, Event.SECRETS, [memory.pk for memory in memories])


def on_failure(team_id: int, sort: str, ids: Iterable[object]) -> None:
    if sort not in _UNTOLD_FAILURES:
        _record(team_id, Event.FAILURES, [f"{sort}:{pk}" for pk in ids])


def _record(team_id: int, event: Event, ids: Sequence[object]) -> None:
    """Only inserts, so that writers never wait for each other. The worker gathers the rows."""
    if not (ids and settings.TEAMLORE_WEBHOOK_HOSTS):
        return
    for webhook in Webhook.objects.filter(team_id=team_id, events__contains=[event], switched_off_at=None):
        wait = timedelta(minutes=webhook.digest_minutes if event == Event.PROPOSALS else 0)
        Delivery.objects.create(
            webhook=webhook, event=event, subjects=list(map(str, ids)), due_at=timezone.now() + wait
        )
