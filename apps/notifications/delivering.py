"""A worker's turn at the webhooks."""

from datetime import timedelta

import httpx2
import standardwebhooks
from django.utils import timezone

from apps.core import deadlines
from apps.core.database import atomic_write, lock
from apps.core.errors import Forbidden, Unavailable
from apps.core.retry_after import wait_asked_by
from apps.core.work import set_aside, work_through
from apps.notifications.models import Delivery, Event
from apps.notifications.payloads import body_of
from apps.notifications.webhooks import allowed_address, switch_off

_DEADLINE_SECONDS = 15
#: After each failed attempt.
_WAITS = (timedelta(seconds=10), timedelta(minutes=10), timedelta(hours=4), timedelta())
_LONGEST_WAIT_ASKED = timedelta(days=1)
_KEPT_FOR = timedelta(days=30)


class NotAccepted(Unavailable):
    def __init__(self, message: str, wait: timedelta) -> None:
        super().__init__(message)
        self.wait = wait


def deliver_due() -> None:
    work_through(Delivery.objects.select_related("webhook__team"), _deliver, set_aside, team="webhook__team")


def _deliver(delivery: Delivery) -> None:
    if not (delivery.body or _gather(delivery)):
        return
    wait = _WAITS[delivery.attempts - 1]
    try:
        # The operator may have stopped allowing its host since the webhook was added.
        address = allowed_address(delivery.webhook.url)
        response = deadlines.begin(_post(address, delivery), _DEADLINE_SECONDS).result()
    except Forbidden as refusal:
        raise NotAccepted(refusal.message, wait) from None
    except (httpx2.TimeoutException, TimeoutError):
        raise NotAccepted(f"It did not answer within {_DEADLINE_SECONDS} seconds.", wait) from None
    except httpx2.HTTPError:
        raise NotAccepted("The connection failed. Check its address and certificate.", wait) from None
    status = response.status_code
    if status == httpx2.codes.GONE:
        switch_off(delivery.webhook)
        return
    if not httpx2.codes.is_success(status):
        wait = max(wait, wait_asked_by(response.headers, _LONGEST_WAIT_ASKED))
        why = ", and redirects are not followed" if httpx2.codes.is_redirect(status) else ""
        raise NotAccepted(f"It answered HTTP {status}{why}.", wait)
    Delivery.objects.filter(pk=delivery.pk).update(due_at=None, status=status)  # An earlier attempt's error stays.
    delivery.webhook.deliveries.filter(due_at=None, created_at__lt=timezone.now() - _KEPT_FOR).delete()


@atomic_write
def _gather(delivery: Delivery) -> bool:
    """Merges the event's other waiting deliveries into this one, and fixes its body. False if nothing is left."""
    lock("gathering", delivery.webhook_id, delivery.event)
    unsent = delivery.webhook.deliveries.filter(event=delivery.event, body="").exclude(due_at=None)
    subjects = dict(unsent.order_by("created_at").values_list("pk", "subjects"))
    if delivery.pk not in subjects:  # Another worker has folded it into its own.
        return False
    ids = list(dict.fromkeys(each for some in subjects.values() for each in some))
    delivery.body = body_of(delivery.webhook, Event(delivery.event), ids)
    Delivery.objects.filter(pk=delivery.pk).update(body=delivery.body, subjects=[], created_at=timezone.now())
    Delivery.objects.filter(pk__in=subjects, body="").delete()
    return bool(delivery.body)


async def _post(address: httpx2.URL, delivery: Delivery) -> httpx2.Response:
    now, message_id = timezone.now(), f"msg_{delivery.pk.hex}"
    headers = {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(delivery.webhook.secret).sign(message_id, now, delivery.body),
    }
    async with (
        httpx2.AsyncClient(follow_redirects=False, timeout=_DEADLINE_SECONDS) as http,
        http.stream("POST", address, content=delivery.body, headers=headers) as response,  # Its body is never read.
    ):
        return response
