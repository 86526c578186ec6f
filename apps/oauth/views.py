"""The endpoints that clients call. They are django-oauth-toolkit's, within our limits."""

import functools
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import DataError, IntegrityError, transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from oauth2_provider import views

from apps.core.database import lock
from apps.core.errors import LimitExceeded, TeamloreError
from apps.oauth.scopes import resource_of
from apps.teams import rates

View = Callable[..., HttpResponse]

_REQUEST_BYTES = 16_384
_REGISTRATIONS_A_MINUTE = 60


def endpoint(view: View) -> View:
    """Anyone may call these, so what cannot be read is refused in OAuth's form, and logs no error."""

    @functools.wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not settings.TEAMLORE_OAUTH:
            raise Http404
        try:
            if len(request.body) > _REQUEST_BYTES:
                raise LimitExceeded(f"The request is over {_REQUEST_BYTES:,} bytes.")
            return view(request, **arguments)
        except TeamloreError as error:
            return _refusal(error.message, status=error.status, headers=error.headers)
        except (DataError, IntegrityError, ValueError):
            return _refusal("The request holds a null, or characters that cannot be read.", status=400)

    return answer


def _refusal(description: str, **options: Any) -> HttpResponse:
    return JsonResponse({"error": "invalid_request", "error_description": description}, **options)


class ResourceMetadata(views.OAuthProtectedResourceMetadataView):  # type: ignore[misc]
    def get_resource(self, request: HttpRequest) -> str:
        return resource_of(request)


class Token(views.TokenView):  # type: ignore[misc]
    @transaction.atomic
    def post(self, request: HttpRequest) -> HttpResponse:
        # Two requests with one code, or one refresh token, take turns. The second is then seen to be a reuse.
        for name in ("code", "refresh_token"):
            if name in request.POST:
                lock("oauth", name, request.POST[name])
        response: HttpResponse = self.authorization_flow_token_response(request)
        response["Content-Type"] = "application/json"  # The toolkit leaves this header out of some refusals.
        return response


class Registration(views.DynamicClientRegistrationView):  # type: ignore[misc]
    def post(self, request: HttpRequest) -> HttpResponse:
        rule = f"The server registers {_REGISTRATIONS_A_MINUTE} clients a minute."
        rates.spend("registrations", _REGISTRATIONS_A_MINUTE, rule)
        # The toolkit would give the client to whoever is logged in, and delete it with their account.
        request.user = AnonymousUser()
        response: HttpResponse = super().post(request)
        return response
