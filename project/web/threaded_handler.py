"""Django behind ASGI, with one hop to a thread for each request.

Django's own ASGI handler crosses between the event loop and a new thread for every synchronous
middleware, and so opens a database connection for every request.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponseBase

from apps.core import limits
from apps.core.errors import LimitExceeded
from apps.graphql_api import views as graphql
from apps.mcp_api import views as mcp
from apps.rest_api import api as rest

Scope = Any
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]

_REFUSALS = {"/graphql": graphql.refuse, "/mcp": mcp.refuse}
#: Also the most database connections that a web process holds.
THREADS = int(os.environ.get("TEAMLORE_WEB_THREADS", 8))


class ThreadedHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._threads = ThreadPoolExecutor(THREADS, thread_name_prefix="request")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = await self.read_body(_within_size_limit(scope, receive))
        except RequestAborted:
            return
        except LimitExceeded as error:
            refusal = _REFUSALS.get(scope["path"].rstrip("/"), rest.refuse)(error)
            await _send(send, refusal, refusal.content)
            return
        with body:
            await _send(
                send, *await asyncio.get_running_loop().run_in_executor(self._threads, self._respond, scope, body)
            )

    def _respond(self, scope: Scope, body: IO[bytes]) -> tuple[HttpResponseBase, bytes]:
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response: Any = refusal if request is None else self.get_response(request)
        try:
            return response, b"".join(response)
        finally:
            response.close()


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


async def _send(send: Send, response: HttpResponseBase, content: bytes) -> None:
    headers = [(name.encode("ascii"), value.encode("latin1")) for name, value in response.items()]
    headers += [(b"Set-Cookie", cookie.OutputString().encode("ascii")) for cookie in response.cookies.values()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": content})
