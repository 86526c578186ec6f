"""Proof that the scheduler, the broker and a worker are all alive."""

import functools

import redis
from django.conf import settings

_KEY = "teamlore:heartbeat"
_LIFETIME_SECONDS = 20


@functools.cache
def _broker() -> redis.Redis:
    url = settings.CELERY_BROKER_URL.replace("redis+socket://", "unix://").replace("virtual_host=", "db=")
    return redis.Redis.from_url(url, socket_timeout=1, socket_connect_timeout=1)


def beat() -> None:
    _broker().set(_KEY, 1, ex=_LIFETIME_SECONDS)


def broker_and_worker_are_up() -> tuple[bool, bool]:
    try:
        return True, bool(_broker().exists(_KEY))
    except redis.RedisError:
        return False, False
