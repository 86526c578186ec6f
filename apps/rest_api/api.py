import functools
from collections.abc import Callable
from http import HTTPStatus
from typing import Any, cast

from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import URLPattern
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI, Swagger
from ninja.errors import HttpError, ValidationError

from apps.core import metrics
from apps.core.errors import Invalid, NotFound, TeamloreError
from apps.core.inputs import error_from
from apps.core.masking import mask_error
from apps.rest_api import documents, memories, profiles, recalls
from apps.rest_api.support import Bearer

#: The core's names for what the routes call otherwise.
_SPELLINGS = {"first": "limit", "after": "cursor"}

api = NinjaAPI(
    title="Teamlore",
    version="1",
    description="Memories, documents and end users' profiles. The GraphQL API at /graphql covers everything else.",
    auth=Bearer(),
    docs=Swagger(settings={"validatorUrl": None}),
)
api.add_router("/memory", memories.router)
api.add_router("/documents", documents.router)
api.add_router("/profile", profiles.router)
api.add_router("/recalls", recalls.router)


def refuse(error: TeamloreError) -> HttpResponse:
    metrics.count_error(error)
    body = {"error": {"code": error.code, "message": error.describe(lambda field: _SPELLINGS.get(field, field))}}
    return JsonResponse(body, status=error.status, headers=error.headers)


def with_error_body(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Ninja answers a wrong method itself, in plain text."""

    @functools.wraps(view)
    def answer(request: HttpRequest, **arguments: str) -> HttpResponse:
        response = view(request, **arguments)
        if response.status_code != HTTPStatus.METHOD_NOT_ALLOWED:
            return response
        refusal = refuse(Invalid(f"This route does not take {request.method}. Use {response['Allow']}."))
        refusal.status_code, refusal["Allow"] = response.status_code, response["Allow"]
        return refusal

    return answer


def routes() -> tuple[list[Any], str, str]:
    patterns, app_name, namespace = api.urls
    for pattern in cast(list[URLPattern], patterns):
        pattern.callback = with_error_body(pattern.callback)
    return patterns, app_name, namespace


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    return refuse(NotFound("There is no such route. /api/v1/docs lists them."))


@api.exception_handler(Exception)
@api.exception_handler(HttpError)
@api.exception_handler(ValidationError)
def _on_error(request: HttpRequest, error: Exception) -> HttpResponse:
    if isinstance(error, ValidationError):
        problem = error.errors[0]
        where, *path = problem["loc"]
        return refuse(error_from({**problem, "loc": (path[1:] or [where]) if where == "body" else path}))
    if isinstance(error, HttpError):
        return refuse(Invalid("The body is not JSON."))
    if isinstance(error, MultiPartParserError | SuspiciousOperation):
        return refuse(Invalid(f"The form cannot be read. {error}"))
    return refuse(mask_error(error))
