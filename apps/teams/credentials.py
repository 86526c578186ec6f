"""Holding what is written to the team's policy on secrets."""

from collections.abc import Iterator
from typing import Any, TypeVar

from apps.core.errors import Invalid
from apps.core.secret_forms import Secret, find_secrets
from apps.teams.models import SecretPolicy
from apps.teams.policies import policy_of

Json = TypeVar("Json")


class SecretRefused(Invalid):
    pass


def holds_secret(value: object) -> bool:
    return any(_secrets_in(value))


def screened(team_id: int, value: Json, field: str) -> Json:
    """A text or any JSON, as it may be stored. The policy is read only once a secret is found."""
    secret = next(_secrets_in(value), None)
    policy = policy_of(team_id).secrets if secret else SecretPolicy.FLAG
    if secret and policy == SecretPolicy.REFUSE:
        raise SecretRefused(
            f"Seems to hold a credential ({secret.form}), which this team refuses. Take it out.", field=field
        )
    return redacted(value) if policy == SecretPolicy.REDACT else value


def redacted(value: Any) -> Any:
    if isinstance(value, dict):
        return {redacted(name): redacted(child) for name, child in value.items()}
    if isinstance(value, list):
        return list(map(redacted, value))
    if not isinstance(value, str):
        return value
    pieces, position = [], 0
    for secret in sorted(find_secrets(value), key=lambda secret: secret.start):
        if secret.start >= position:
            pieces += [value[position : secret.start], f"[redacted {secret.form}]"]
        position = max(position, secret.end)
    return "".join(pieces) + value[position:]


def _secrets_in(value: object) -> Iterator[Secret]:
    if isinstance(value, str):
        yield from find_secrets(value)
    elif isinstance(value, dict | list):
        for child in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _secrets_in(child)
