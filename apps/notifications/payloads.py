"""What a webhook is sent: ids, counts and a link, and never a memory's text."""

import json
from collections.abc import Sequence
from html import escape
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from apps.core.actor import Actor
from apps.documents.models import Document
from apps.documents.reading import WAITS_FOR_REVIEW
from apps.memories.inputs import MemoryFilter
from apps.memories.models import Tier
from apps.memories.reading import listed
from apps.notifications.models import Event, Format, Webhook
from apps.teams.models import Policy, SecretPolicy

MOST_IDS = 100
_MOST_IDS_IN_A_LINK = 50
_CURATED_TIERS = [tier for tier in Tier.values if tier != Tier.PROPOSED]
#: The page that a link opens, and the words of a chat message.
_ABOUT: dict[Event, tuple[str, dict[str, Any], str]] = {
    Event.PROPOSALS: ("review", {}, "New for review: {count:,}. Waiting in all: {waiting:,}."),
    Event.FLAGS: ("review", {}, "Memories flagged as wrong or outdated: {count:,}."),
    Event.SECRETS: ("memories", {"has_secret": "true"}, "Memories written with what seems a credential: {count:,}."),
    Event.PROMOTIONS: ("memories", {"tier": _CURATED_TIERS}, "Promoted: {count:,}."),
    Event.FAILURES: ("stats", {}, "Background work that failed: {count:,}."),
    Event.CHECKS: ("checks", {}, "Checks that have started to fail: {count:,}."),
    Event.TEST: ("webhooks", {}, "This is a test."),
}
_FAILURE_PAGES = {"document": "documents", "run": "runs"}


def body_of(webhook: Webhook, event: Event, ids: Sequence[str]) -> str:
    """The request's body, or blank if every proposal has been reviewed in the meantime."""
    page, query, wording = _ABOUT[event]
    if event == Event.FAILURES:
        page = _FAILURE_PAGES.get(ids[0].partition(":")[0], page)
    if event == Event.SECRETS and Policy.of(webhook.team_id).secrets == SecretPolicy.REDACT:
        # Redacted memories no longer hold a secret, so the link names their ids and not the filter.
        query = {"id": ids[:_MOST_IDS_IN_A_LINK]}
    link = settings.TEAMLORE_PUBLIC_URL + reverse(page, query={**query, "team": webhook.team_id})
    counts = {}
    if event == Event.PROPOSALS:
        queues = _review_queues(webhook.team_id)
        ids = sorted(str(pk) for queue in queues for pk in queue.filter(pk__in=ids).values_list("pk", flat=True))
        counts["waiting"] = sum(queue.count() for queue in queues)
        if not ids:
            return ""
    counts["count"] = len(ids)

    if webhook.format == Format.CHAT:
        return json.dumps({"text": f"Teamlore, {_as_chat_text(webhook.team.name)}: {wording.format(**counts)} {link}"})
    data = {"team": webhook.team.name, **counts, "ids": list(ids[:MOST_IDS]), "url": link}
    return json.dumps({"type": event, "timestamp": timezone.now().isoformat(), "data": data})


def _review_queues(team_id: int) -> list[QuerySet[Any]]:
    memories = listed(Actor.system(team_id, "webhooks"), MemoryFilter(needs_review=True))
    return [memories, Document.objects.filter(WAITS_FOR_REVIEW, team_id=team_id)]


def _as_chat_text(name: str) -> str:
    """In a chat, <!channel> and @all would ring everyone."""
    return escape(name, quote=False).replace("@", "@\N{ZERO WIDTH SPACE}")
