"""A client's request for a consent, and the answer that the person's browser carries back to it."""

from dataclasses import dataclass
from typing import Any

from django.db import DataError
from django.http import HttpRequest
from oauth2_provider.exceptions import FatalClientError, OAuthToolkitError
from oauth2_provider.oauth2_backends import get_oauthlib_core
from oauth2_provider.oauth2_validators import validate_resource_as_url_prefix
from oauth2_provider.settings import oauth2_settings
from oauthlib.common import add_params_to_uri
from oauthlib.oauth2.rfc6749.errors import AccessDeniedError, CustomOAuth2Error, InvalidRequestError

from apps.core.errors import Invalid
from apps.oauth.scopes import PROPOSE, READ, resource_of
from apps.oauth.validator import client_of
from apps.teams.connections import Client, Consent

_CHALLENGE_CHARACTERS = 43


@dataclass
class SentBack(Exception):
    """The request is at fault, and the client is told so at this address."""

    address: str


@dataclass(frozen=True)
class AuthorizationRequest:
    request: HttpRequest
    client: Client
    redirect_uri: str
    wants_to_propose: bool
    #: What oauthlib has read from the request.
    credentials: dict[str, Any]

    def allowed(self, consent: Consent) -> str:
        """The redirect that hands the client its code.

        The consent is saved with the code, in the toolkit's `claims`.
        """
        scopes = [READ, PROPOSE] if consent.may_propose else [READ]
        credentials = self.credentials | {"claims": consent.model_dump()}
        address, *_ = get_oauthlib_core().create_authorization_response(self.request, scopes, credentials, allow=True)
        return str(address)

    def denied(self) -> str:
        return _address_for(AccessDeniedError(request=self.credentials["request"]), self.request, self.redirect_uri)


def read_request(request: HttpRequest) -> AuthorizationRequest:
    try:
        scopes, credentials = get_oauthlib_core().validate_authorization_request(request)
    except FatalClientError as fault:  # The address is not known to be the client's, so nobody is sent there.
        cause = fault.oauthlib_error.description
        raise Invalid(f"The assistant's request cannot be used. {cause} Remove it there, and add it again.") from None
    except OAuthToolkitError as fault:
        raise SentBack(_address_for(fault.oauthlib_error, request, fault.oauthlib_error.redirect_uri)) from None
    except (DataError, ValueError):
        raise Invalid("The assistant's request holds characters that cannot be read.") from None

    checked, redirect_uri = credentials["request"], credentials["redirect_uri"]
    # The toolkit takes a token without a resource to be good for any, so ours is the default.
    resources = request.GET.getlist("resource") or [resource_of(request)]
    if error := _fault_in(checked, resources, resource_of(request)):
        raise SentBack(_address_for(error, request, redirect_uri))
    client = client_of(checked.client, redirect_uri)
    return AuthorizationRequest(request, client, redirect_uri, PROPOSE in scopes, credentials | {"resource": resources})


def _fault_in(checked: Any, resources: list[str], ours: str) -> Any:
    """What the toolkit would refuse only after the person has consented, or not at all."""
    if checked.code_challenge_method != "S256" or len(checked.code_challenge) != _CHALLENGE_CHARACTERS:
        return InvalidRequestError("The code_challenge must be made with the method S256.", request=checked)
    if not all(validate_resource_as_url_prefix(ours, [resource]) for resource in resources):
        return CustomOAuth2Error("invalid_target", f"The only resource here is {ours}.", request=checked)
    return None


def _address_for(error: Any, request: HttpRequest, redirect_uri: str) -> str:
    # The metadata promises `iss` in every answer, but the toolkit adds it only to a success.
    issuer = oauth2_settings.oauth2_authorization_server_issuer(request)
    return str(add_params_to_uri(redirect_uri, [*error.twotuples, ("iss", issuer)]))
