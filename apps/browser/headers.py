"""The Content-Security-Policy of every page."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from apps.core.request_ids import View

_STRICT = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; font-src 'self' data:;"
    " base-uri 'none'; frame-ancestors 'none'; style-src 'self'"
)
#: GraphiQL and Swagger UI write styles into the page.
_API_CONSOLES = ("/graphql", "/api/")
_CONSENT_PAGE = "/oauth/authorize"


def content_security_middleware(get_response: View) -> View:
    def secure(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            inline_styles = " 'unsafe-inline'" if request.path.startswith(_API_CONSOLES) else ""
            forms = "" if _leads_to_an_assistant(request) else "; form-action 'self'"
            response["Content-Security-Policy"] = _STRICT + inline_styles + forms
        return response

    return secure


def _leads_to_an_assistant(request: HttpRequest) -> bool:
    """Whether this form's redirects end at an OAuth client, whose address the `form-action` rule cannot list."""
    destination = request.GET.get("next", "") if request.path == settings.LOGIN_URL else request.path
    return bool(settings.TEAMLORE_OAUTH) and destination.partition("?")[0] == _CONSENT_PAGE
