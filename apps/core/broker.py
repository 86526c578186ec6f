"""The broker as a place for counts that processes share. Nothing there is needed, so no request waits for it."""

import functools
import time
from collections.abc import Callable
from typing import Any

import redis
from django.conf import settings

_REST_SECONDS = 2
_resting_until = 0.0


@functools.cache
def client() -> redis.Redis:
    url = settings.CELERY_BROKER_URL.replace("redis+socket://", "unix://").replace("virtual_host=", "db=")
    return redis.Redis.from_url(url, socket_timeout=1, socket_connect_timeout=1)


def attempt(queue_commands: Callable[[Any], object]) -> list[Any] | None:
    """The commands' replies, in one round trip. None if the broker is down, or was a moment ago."""
    global _resting_until
    if time.monotonic() < _resting_until:
        return None
    try:
        pipeline = client().pipeline(transaction=False)
        queue_commands(pipeline)
        return pipeline.execute()
    except redis.RedisError:
        _resting_until = time.monotonic() + _REST_SECONDS
        return None
