"""OpenID Connect's code flow, through Authlib: discovery, PKCE, and the checks on the ID token."""

import functools
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from joserfc.errors import JoseError
from requests import HTTPError, JSONDecodeError, RequestException

from apps.core.errors import Forbidden, NotFound, Unavailable
from apps.teams.single_sign_on import Person

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 10


def redirect_to_provider(request: HttpRequest, callback_url: str) -> HttpResponse:
    with _explained():
        response: HttpResponse = _provider().authorize_redirect(request, callback_url)
    return response


def person_in(callback: HttpRequest) -> Person:
    provider, groups_claim = _provider(), settings.TEAMLORE_OIDC_GROUPS_CLAIM
    with _explained():
        token = provider.authorize_access_token(callback)
        if not (claims := token.get("userinfo")) or "id_token" not in token:
            raise Forbidden("The identity provider gave no ID token. TEAMLORE_OIDC_SCOPES must include openid.")
        # Some providers keep everything but the subject out of the ID token.
        if groups_claim not in claims and provider.server_metadata.get("userinfo_endpoint"):
            claims = {**provider.userinfo(token=token), **claims}
    if groups_claim not in claims:  # Not refused here: some providers leave it out for a person with no groups.
        logger.warning("The identity provider sent no claim %r, only %s.", groups_claim, sorted(claims))
    groups = claims.get(groups_claim) or []
    name = claims.get("preferred_username") or claims.get("email") or claims.get("name") or ""
    listed = groups if isinstance(groups, list) else [groups]
    return Person(
        issuer=claims["iss"], subject=claims["sub"], name=str(name), groups=[str(each) for each in listed if each]
    )


def issuer_that_answers() -> str:
    with _explained():
        return str(_provider().load_server_metadata()["issuer"])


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
    except (AuthlibBaseError, JoseError) as error:
        # Its description stays off the page, since anyone can put one in the callback's address.
        logger.warning("Single sign-on failed: %r", str(error)[:200])
        if error.error == "invalid_client":
            raise Forbidden("The identity provider refused this server. Check its client id and secret.") from None
        raise Forbidden(
            "The login was cancelled, refused or has expired. Begin it again from the login page."
        ) from None
