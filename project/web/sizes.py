"""Refusing a request that is too large, in the words of the door that it came to, before any of it is parsed."""

from django.http import HttpRequest, HttpResponse

from apps.core import limits
from apps.core.errors import LimitExceeded
from apps.core.request_ids import View
from apps.graphql_api import views as graphql
from apps.mcp_api import views as mcp
from apps.rest_api import api as rest

_REFUSALS = {"/graphql": graphql.refuse, "/mcp": mcp.refuse}
_PIECE_BYTES = 2**18


def refusal_at(path: str, error: LimitExceeded) -> HttpResponse:
    return _REFUSALS.get(path.rstrip("/"), rest.refuse)(error)


def json_size_middleware(get_response: View) -> View:
    """Refuse JSON with too many values unparsed, since a parsed value such as {} takes thirty times its bytes."""

    def check(request: HttpRequest) -> HttpResponse:
        is_form = request.content_type == "multipart/form-data" and request.path.rstrip("/") not in _REFUSALS
        if request.method in ("POST", "PATCH") and not is_form and _has_too_many_values(request.body):
            error = LimitExceeded(f"The request has over {limits.REQUEST_VALUES:,} JSON values. Send it in parts.")
            return refusal_at(request.path, error)
        return get_response(request)

    return check


def _has_too_many_values(body: bytes) -> bool:
    """Counts the commas and opening brackets outside strings, a piece at a time so that other threads can run."""
    values, is_in_string, escape = 0, False, b""
    for start in range(0, len(body) if len(body) > limits.REQUEST_VALUES else 0, _PIECE_BYTES):
        piece = (escape + body[start : start + _PIECE_BYTES]).replace(b"\\\\", b"").replace(b'\\"', b"")
        escape = b"\\" if piece.endswith(b"\\") else b""
        stretches = piece.split(b'"')
        outside = b"".join(stretches[is_in_string::2])
        is_in_string ^= len(stretches) % 2 == 0
        values += sum(map(outside.count, (b",", b"[", b"{")))
        if values > limits.REQUEST_VALUES:
            return True
    return False
