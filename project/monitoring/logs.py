"""Counting and logging each request."""

import logging
import time

from django.http import HttpRequest, HttpResponse

from apps.core import metrics
from apps.core.request_ids import View

_requests = logging.getLogger("teamlore.requests")


def observing_middleware(get_response: View) -> View:
    def observe(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - started
        # Log the route's pattern and not the address, which can hold a query or a name.
        route = f"/{request.resolver_match.route.strip('^$/?')}" if request.resolver_match else "other"
        metrics.count_request("/admin" if route.startswith("/admin") else route, response.status_code, seconds)
        fields = {"method": request.method, "route": route, "status": response.status_code, "ms": round(seconds * 1000)}
        _requests.info("request", extra={"fields": fields})
        return response

    return observe
