"""From the access token of a request to /mcp to its actor."""

from django.conf import settings
from django.http import HttpRequest
from oauth2_provider.models import RefreshToken
from oauth2_provider.www_authenticate import build_bearer_challenge
from oauthlib.common import Request as OAuthRequest

from apps.core.actor import Actor
from apps.core.errors import Forbidden, Unauthenticated
from apps.oauth.scopes import PROPOSE, READ, resource_of
from apps.oauth.validator import Validator
from apps.teams import connections, tokens

_OUR_OWN_PREFIX = "tl_"


def actor_of(request: HttpRequest) -> Actor:
    """The actor behind an OAuth access token or one of our own tokens.

    A refusal tells the client where to begin OAuth.
    """
    if not settings.TEAMLORE_OAUTH:
        return tokens.actor_of(request)
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    secret = secret.strip() if scheme.lower() == "bearer" else ""
    try:
        is_oauth = secret and not secret.startswith(_OUR_OWN_PREFIX)
        return _connected_actor(request, secret) if is_oauth else tokens.actor_of(request)
    except Unauthenticated as refusal:
        attributes = {"error": "invalid_token"} if secret else {}
        challenge = build_bearer_challenge(
            request,
            attributes | {"scope": f"{READ} {PROPOSE}"},
            resource_metadata_url=request.build_absolute_uri("/.well-known/oauth-protected-resource/mcp"),
        )
        refusal.headers = {"WWW-Authenticate": challenge}
        raise


def _connected_actor(request: HttpRequest, secret: str) -> Actor:
    checked = OAuthRequest(resource_of(request))
    if not Validator().validate_bearer_token(secret, [READ], checked):
        raise Unauthenticated(f"The token is not valid. As an OAuth token: {checked.oauth2_error['error_description']}")
    family = RefreshToken.objects.filter(access_token=checked.access_token).values("token_family")
    connection = connections.open_connections().filter(family__in=family).first()
    if connection is None:
        raise Unauthenticated("This connection has been ended. Connect again.")
    actor = connections.actor_behind(connection, may_propose=PROPOSE in checked.scopes)
    asking = tokens.with_headers_of(request, actor)
    # The connected person may have no right to see end users' memories, so the header is refused.
    if asking.end_user != actor.end_user:
        raise Forbidden("A connection acts for its own person, and for no end user.")
    return asking
