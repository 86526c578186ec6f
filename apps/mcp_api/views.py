"""/mcp is a Django view, so that it shares the other doors' host check, limits, metrics and connections."""

from asgiref.sync import async_to_sync
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from apps.core import metrics
from apps.core.errors import Forbidden, TeamloreError
from apps.core.masking import mask_error
from apps.core.projects import ProjectReference
from apps.mcp_api.catalogue import choose_tools
from apps.oauth.access import actor_of

_SERVER_ERROR = -32000


@csrf_exempt  # Only a bearer token authenticates here, never a cookie.
def mcp(request: HttpRequest) -> HttpResponse:
    try:
        _check_origin(request)
        actor = actor_of(request)
        if "project" in request.GET:  # Some clients take an address and no headers.
            actor = actor.working_in(ProjectReference(project=request.GET["project"]).project)
        tools = choose_tools(",".join(request.GET.getlist("tools")))
        # Imported late: the SDK takes 50 MB of memory, which a server with no MCP client is spared.
        from apps.mcp_api.server import answer

        return async_to_sync(answer)(request, actor, tools)
    except Exception as error:
        return refuse(mask_error(error))


def refuse(error: TeamloreError) -> HttpResponse:
    metrics.count_error(error)
    problem = {"code": _SERVER_ERROR, "message": f"{error.code}: {error}", "data": {"code": error.code}}
    return JsonResponse({"jsonrpc": "2.0", "id": None, "error": problem}, status=error.status, headers=error.headers)


def _check_origin(request: HttpRequest) -> None:
    own = f"{request.scheme}://{request.get_host()}"
    if request.headers.get("Origin", own) not in (own, *settings.CORS_ALLOWED_ORIGINS):
        raise Forbidden("Pages of this origin may not call the server. Name it in TEAMLORE_CORS_ORIGINS.")
