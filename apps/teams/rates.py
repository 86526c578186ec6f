"""How many requests a token may make. While the broker is down there is no limit, since writes must go on."""

import time

from django.conf import settings

from apps.core import broker
from apps.core.errors import RateLimited

_WINDOW_SECONDS = 60


def spend_request(token_prefix: str) -> None:
    if not (most := settings.TEAMLORE_RATE_LIMIT):
        return
    window, elapsed = divmod(int(time.time()), _WINDOW_SECONDS)
    key = f"teamlore:rate:{token_prefix}:{window}"
    replies = broker.attempt(lambda commands: commands.incr(key).expire(key, 2 * _WINDOW_SECONDS))
    if replies and replies[0] > most:
        wait = _WINDOW_SECONDS - elapsed
        raise RateLimited(f"A token may make {most:,} requests a minute. Try again in {wait} s.", retry_after=wait)
