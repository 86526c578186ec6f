"""The Content-Security-Policy of every page."""

from django.http import HttpRequest, HttpResponse

from apps.core.request_ids import View

_STRICT = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; font-src 'self' data:;"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'; style-src 'self'"
)
#: GraphiQL and Swagger UI write styles into the page.
_API_CONSOLES = ("/graphql", "/api/")


def content_security_middleware(get_response: View) -> View:
    def secure(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            inline_styles = " 'unsafe-inline'" if request.path.startswith(_API_CONSOLES) else ""
            response["Content-Security-Policy"] = _STRICT + inline_styles
        return response

    return secure
