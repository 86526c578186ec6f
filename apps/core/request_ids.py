"""An id for each request, in its response and in every line it logs."""

import secrets
from collections.abc import Callable
from contextvars import ContextVar

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]

_request_id = ContextVar("request_id", default="-")


def current_request_id() -> str:
    return _request_id.get()


def request_id_middleware(get_response: View) -> View:
    def identify(request: HttpRequest) -> HttpResponse:
        previous = _request_id.set(secrets.token_hex(8))
        try:
            response = get_response(request)
            response["X-Request-ID"] = _request_id.get()
            return response
        finally:
            _request_id.reset(previous)

    return identify
