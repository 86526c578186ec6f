"""One deadline for a whole call. An HTTP client's timeout is for each read, so a trickle outlasts it."""

import asyncio
import functools
import os
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")

_starting = threading.Lock()


def begin(call: Coroutine[Any, Any, T], seconds: float) -> Future[T]:
    """Start a call on the background loop. The future raises `TimeoutError` once `seconds` have passed."""
    with _starting:
        loop = _loop(os.getpid())
    return asyncio.run_coroutine_threadsafe(asyncio.wait_for(call, seconds), loop)


@functools.cache
def _loop(process_id: int) -> asyncio.AbstractEventLoop:
    """The background event loop. Each process has its own, since a thread does not survive a fork."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="deadlines", daemon=True).start()
    return loop
