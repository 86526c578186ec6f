"""The broker as a place for counts that processes share. Nothing there is needed, so no request waits for it."""

import functools
import time
from collections.abc import Callable
from typing import Any

import redis
from django.conf import settings
from redis.backoff import NoBackoff
from redis.retry import Retry

_REST_SECONDS = 2
_resting_until = 0.0


@functools.cache
def client() -> redis.Redis:
    never_again = Retry(NoBackoff(), 0)  # A count that is sent again after a timeout may be counted twice.
    return redis.Redis.from_url(
        settings.TEAMLORE_REDIS_URL, socket_timeout=1, socket_connect_timeout=1, retry=never_again
    )


def attempt(queue_commands: Callable[[Any], object]) -> list[Any] | None:
    """Send the queued commands in one round trip, and give their replies.

    None means that nothing was sent, since the broker is down or was a moment ago.
    An empty list means that the commands were sent and no reply came.
    """
    global _resting_until
    if time.monotonic() < _resting_until:
        return None
    replies: list[Any] | None = None
    try:
        pipeline = client().pipeline(transaction=False)
        queue_commands(pipeline)
        pipeline.connection = pipeline.connection_pool.get_connection()
        replies = []
        replies = pipeline.execute()
    except redis.RedisError:
        _resting_until = time.monotonic() + _REST_SECONDS
    return replies
