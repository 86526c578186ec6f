import json
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods
from strawberry.schema.exceptions import CannotGetOperationTypeError

from apps.core.errors import Invalid, LimitExceeded, TeamloreError
from apps.core.masking import mask_error
from apps.graphql_api.errors import format_error, format_refusal
from apps.graphql_api.schema import schema
from apps.graphql_api.support import RequestContext
from apps.teams.tokens import actor_of

#: In characters. A longer reply is written a piece at a time, and so is not held twice more.
_STREAMED_FROM = 20_000_000


@csrf_exempt  # Only a bearer token authenticates here, never a cookie.
@require_http_methods(["GET", "HEAD", "POST"])
def graphql(request: HttpRequest) -> HttpResponseBase:
    if request.method != "POST":
        return render(request, "graphql/graphiql.html")
    try:
        context = RequestContext(actor_of(request))
        reply = _execute(_read_body(request), context)
        if context.reply_size.characters < _STREAMED_FROM:
            return JsonResponse(reply)
        return StreamingHttpResponse(DjangoJSONEncoder().iterencode(reply), content_type="application/json")
    except Exception as error:
        return refuse(mask_error(error))


def refuse(error: TeamloreError) -> HttpResponse:
    return JsonResponse({"errors": [format_refusal(error)]}, status=error.status, headers=error.headers)


def _read_body(request: HttpRequest) -> dict[str, Any]:
    try:
        body = json.loads(request.body)
    except ValueError as error:
        raise Invalid(f"The body is not JSON: {error}.") from None
    except RecursionError:
        raise LimitExceeded("The body is nested too deeply. Flatten it.") from None
    match body:
        case {"query": str(query)} if query:
            if isinstance(body.get("variables"), dict | None) and isinstance(body.get("operationName"), str | None):
                return dict(body)
    raise Invalid('Send one object, such as {"query": "{ viewer { name } }", "variables": {}}.')


def _execute(body: dict[str, Any], context: RequestContext) -> dict[str, Any]:
    try:
        result = schema.execute_sync(body["query"], body.get("variables"), context, None, body.get("operationName"))
    except CannotGetOperationTypeError as error:
        raise Invalid(error.as_http_error_reason(), field="operation_name") from None
    try:
        context.reply_size.check()
    except LimitExceeded as error:  # The error is reported once, and not for each field that ran into the limit.
        return {"data": None, "errors": [format_refusal(error)]}
    reply: dict[str, Any] = {"data": result.data}
    if result.errors:
        reply["errors"] = [format_error(error) for error in result.errors]
    if context.warnings:
        reply["extensions"] = {"warnings": context.warnings}
    return reply
