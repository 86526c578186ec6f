"""OpenID Connect's code flow, through Authlib: discovery, PKCE, and the checks on the ID token."""

import functools
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client.errors import MismatchingIssuerError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from joserfc.errors import JoseError
from requests import HTTPError, JSONDecodeError, RequestException

from apps.browser.claims import Claims, groups_in, person_of
from apps.core.errors import Forbidden, NotFound, Unavailable
from apps.teams.models import GroupKind
from apps.teams.single_sign_on import Person, kinds_granted

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 10


def redirect_to_provider(request: HttpRequest, callback_url: str) -> HttpResponse:
    with _explained():
        response: HttpResponse = _provider().authorize_redirect(request, callback_url)
    return response


def person_in(callback: HttpRequest) -> Person:
    provider = _provider()
    with _explained():
        token = provider.authorize_access_token(callback)
        if not (claims := token.get("userinfo")) or "id_token" not in token:
            raise Forbidden("The identity provider gave no ID token. TEAMLORE_OIDC_SCOPES must include openid.")
        # Some providers keep everything but the subject out of the ID token.
        if _lacks_what_grants_need(claims) and provider.server_metadata.get("userinfo_endpoint"):
            claims = _merged(claims, provider.userinfo(token=token))
    if _lacks_what_grants_need(claims):
        logger.warning("The identity provider sent no groups or no verified address, only %s.", sorted(claims))
    return person_of(claims)


def issuer_that_answers() -> str:
    with _explained():
        return str(_provider().load_server_metadata()["issuer"])


def _lacks_what_grants_need(claims: Claims) -> bool:
    kinds = kinds_granted()
    lacks_groups = GroupKind.GROUP in kinds and groups_in(claims) is None
    needs_email = bool(kinds - {GroupKind.GROUP}) or settings.TEAMLORE_OIDC_GROUPS_CLAIM == "email"
    return lacks_groups or (needs_email and "email_verified" not in claims)


def _merged(id_token: Claims, userinfo: Claims) -> Claims:
    claims = {**userinfo, **id_token}
    if "email_verified" not in id_token and userinfo.get("email") != claims.get("email"):
        # Userinfo's `email_verified` is about its own address, and not the one in the ID token.
        claims.pop("email_verified", None)
    return claims


def _provider() -> Any:
    if not settings.TEAMLORE_OIDC_ISSUER:
        raise NotFound("Single sign-on is not set up here.")
    return _client(settings.TEAMLORE_OIDC_ISSUER)


@functools.cache
def _client(issuer: str) -> Any:
    """Cached, so that the provider's settings and keys are fetched once."""
    return OAuth().register(
        "teamlore",
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_id=settings.TEAMLORE_OIDC_CLIENT_ID,
        client_secret=settings.TEAMLORE_OIDC_CLIENT_SECRET or None,
        client_kwargs={
            "scope": settings.TEAMLORE_OIDC_SCOPES,
            "code_challenge_method": "S256",
            "default_timeout": _TIMEOUT_SECONDS,
        },
    )


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (HTTPError, JSONDecodeError) as error:
        logger.warning("The identity provider gave a wrong answer: %s", error)
        raise Unavailable("The identity provider gave a wrong answer. Check TEAMLORE_OIDC_ISSUER.") from None
    except RequestException as error:
        logger.warning("The identity provider did not answer: %s", error)
        raise Unavailable("The identity provider is not answering. Try again shortly.") from None
    except MismatchingIssuerError as error:
        # The rest of the library's message is advice for programmers.
        mismatch = str(error.description).partition(" If ")[0]
        raise Unavailable(
            f"TEAMLORE_OIDC_ISSUER is not how the identity provider names itself. {mismatch} Set it to the issuer"
            " that the provider gives. For Entra ID, that has your tenant's id in it."
        ) from None
    except (AuthlibBaseError, JoseError) as error:
        # Its description stays off the page, since anyone can put one in the callback's address.
        logger.warning("Single sign-on failed: %r", str(error)[:200])
        if error.error == "invalid_client":
            raise Forbidden("The identity provider refused this server. Check its client id and secret.") from None
        if getattr(error.__cause__, "claim", None) == "iss":
            raise Forbidden("The login comes from another issuer than TEAMLORE_OIDC_ISSUER names.") from None
        raise Forbidden(
            "The login was cancelled, refused or has expired. Begin it again from the login page."
        ) from None
