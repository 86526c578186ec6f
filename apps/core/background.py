"""Handing work to Celery without ever waiting for the broker."""

import contextlib
import functools
import logging
import queue
import threading
from typing import Any

from celery import current_app
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)

# A Celery message only hurries work that Postgres already records, so an old or dropped one loses nothing.
_MESSAGE_LIFETIME_SECONDS = 60
_MOST_WAITING_MESSAGES = 1000


def send_after_commit(task_name: str, *args: Any) -> None:
    transaction.on_commit(lambda: send(task_name, *args))


def send(task_name: str, *args: Any) -> None:
    with contextlib.suppress(queue.Full):
        _outbox().put_nowait((task_name, args))


@functools.cache
def _outbox() -> queue.Queue[tuple[str, tuple[Any, ...]]]:
    outbox: queue.Queue[tuple[str, tuple[Any, ...]]] = queue.Queue(_MOST_WAITING_MESSAGES)
    threading.Thread(target=_publish_forever, args=[outbox], name="outbox", daemon=True).start()
    return outbox


def _publish_forever(outbox: queue.Queue[tuple[str, tuple[Any, ...]]]) -> None:
    while True:
        task_name, args = outbox.get()
        try:
            current_app.send_task(task_name, args, expires=_MESSAGE_LIFETIME_SECONDS, ignore_result=True)
        except OperationalError as error:
            logger.warning("The broker did not take %s: %s", task_name, error)
        except Exception:
            logger.exception("Could not send %s", task_name)
