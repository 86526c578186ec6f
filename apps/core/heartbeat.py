"""Proof that the scheduler, the broker and a worker are all alive."""

import redis

from apps.core import broker

_KEY = "teamlore:heartbeat"
_LIFETIME_SECONDS = 20


def beat() -> None:
    broker.client().set(_KEY, 1, ex=_LIFETIME_SECONDS)


def broker_and_worker_are_up() -> tuple[bool, bool]:
    try:
        return True, bool(broker.client().exists(_KEY))
    except redis.RedisError:
        return False, False
