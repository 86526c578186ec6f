"""Django behind ASGI, with one hop to a thread for each request.

Django's own ASGI handler crosses between the event loop and a new thread for every synchronous
middleware, and so opens a database connection for every request.
"""

import asyncio
import contextlib
import io
import os
import tempfile
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any
from weakref import WeakValueDictionary

from django.conf import settings
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponseBase

from apps.core import limits
from apps.core.errors import LimitExceeded
from project.web.sizes import refusal_at

Scope = Any
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]

#: A request with a longer body waits for the others of that size, which bounds the process's memory.
_LARGE_BODY_BYTES = 2**20


class ThreadedHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._threads = ThreadPoolExecutor(settings.TEAMLORE_WEB_THREADS, thread_name_prefix="request")
        self._large_requests = asyncio.Semaphore(1)
        self._shares: WeakValueDictionary[bytes, asyncio.Semaphore] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = await self.read_body(_within_size_limit(scope, receive))
        except RequestAborted:
            return
        except LimitExceeded as error:
            refusal = refusal_at(scope["path"], error)
            await _send(send, refusal, io.BytesIO(refusal.content))
            return
        is_large = body.seek(0, os.SEEK_END) > _LARGE_BODY_BYTES
        body.seek(0)
        with body:
            async with self._share_of(scope), self._large_requests if is_large else contextlib.nullcontext():
                answer = await asyncio.get_running_loop().run_in_executor(self._threads, self._respond, scope, body)
        await _send(send, *answer)

    def _share_of(self, scope: Scope) -> asyncio.Semaphore:
        """One token or login gets half of the threads. Its other requests wait here, where they hold none."""
        headers = dict(scope["headers"])
        caller = headers.get(b"authorization") or headers.get(b"cookie", b"")
        return self._shares.setdefault(caller, asyncio.Semaphore(max(settings.TEAMLORE_WEB_THREADS // 2, 1)))

    def _respond(self, scope: Scope, body: IO[bytes]) -> tuple[HttpResponseBase, IO[bytes]]:
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response: Any = refusal if request is None else self.get_response(request)
        content = tempfile.SpooledTemporaryFile(_LARGE_BODY_BYTES)  # noqa: SIM115 - closed once it is sent
        try:
            for piece in response:
                content.write(piece)
        finally:
            response.close()
        content.seek(0)
        return response, content


def _within_size_limit(scope: Scope, receive: Receive) -> Receive:
    declared = dict(scope["headers"]).get(b"content-length", b"0")
    received = 0

    async def receive_some() -> Any:
        nonlocal received
        if max(received, int(declared)) > limits.REQUEST_BYTES:
            raise LimitExceeded(f"The request is over {limits.REQUEST_BYTES // 2**20} MB. Send it in parts.")
        message = await receive()
        received += len(message.get("body", b""))
        return message

    return receive_some


async def _send(send: Send, response: HttpResponseBase, content: IO[bytes]) -> None:
    headers = [(name.encode("ascii"), value.encode("latin1")) for name, value in response.items()]
    headers += [(b"Set-Cookie", cookie.OutputString().encode("ascii")) for cookie in response.cookies.values()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    with content:
        while len(piece := content.read(_LARGE_BODY_BYTES)) == _LARGE_BODY_BYTES:
            await send({"type": "http.response.body", "body": piece, "more_body": True})
    await send({"type": "http.response.body", "body": piece})
