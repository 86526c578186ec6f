"""Holding what is written to the team's policy on secrets."""

from collections.abc import Iterator
from typing import Any, TypeVar

from apps.core.errors import Invalid
from apps.core.secret_scanning import Secret, find_in_field, find_secrets
from apps.teams.models import Policy, SecretPolicy

Json = TypeVar("Json")


class SecretRefused(Invalid):
    pass


def holds_secret(value: object) -> bool:
    return any(_secrets_in(value))


def screened(team_id: int, value: Json, field: str, name: str = "") -> Json:
    """A text or any JSON, as it may be stored. `name` is the key that the caller stores it under, if any.

    The policy is read only once a secret is found.
    """
    secret = next(_secrets_in(value, name), None)
    policy = Policy.of(team_id).secrets if secret else SecretPolicy.FLAG
    if secret and policy == SecretPolicy.REFUSE:
        raise SecretRefused(
            f"Seems to hold a credential ({secret.form}), which this team refuses. Take it out.", field=field
        )
    return redacted(value, name) if policy == SecretPolicy.REDACT else value


def refuse_secret_names(team_id: int, **names: object) -> None:
    """Refuse a secret in a tag, a key or another name.

    It cannot be redacted, since the name would then be another one.
    """
    for field, name in names.items():
        if holds_secret(name) and Policy.of(team_id).secrets != SecretPolicy.FLAG:
            raise SecretRefused("Seems to hold a credential, and a name cannot be redacted. Take it out.", field=field)


def without_secrets(team_id: int, value: Json) -> Json:
    """For text that is never refused: a query, a message of ours that quotes a file, or what was stored earlier."""
    is_hidden = holds_secret(value) and Policy.of(team_id).secrets != SecretPolicy.FLAG
    return redacted(value) if is_hidden else value


def redacted(value: Any, name: str = "") -> Any:
    """`name` is the one that the value has in a JSON object."""
    if isinstance(value, dict):
        return {redacted(key): redacted(child, _name_of(key, value, name)) for key, child in value.items()}
    if isinstance(value, list):
        return [redacted(child, name) for child in value]
    if not isinstance(value, str):
        return value
    pieces, position = [], 0
    for secret in sorted(_secrets_in(value, name), key=lambda secret: secret.start):
        if secret.start >= position:
            pieces += [value[position : secret.start], f"[redacted {secret.form}]"]
        position = max(position, secret.end)
    return "".join(pieces) + value[position:]


def _secrets_in(value: object, name: str = "") -> Iterator[Secret]:
    if isinstance(value, str):
        yield from find_secrets(value)
        yield from find_in_field(name, value)
    elif isinstance(value, list):
        for child in value:
            yield from _secrets_in(child, name)
    elif isinstance(value, dict):
        for key, child in value.items():
            yield from _secrets_in(key)
            yield from _secrets_in(child, _name_of(key, value, name))


def _name_of(key: str, fields: dict[str, object], own_name: str) -> str:
    """In `{"name": "DB_PASSWORD", "value": "..."}`, the value's name stands beside it."""
    return str(fields.get("name") or fields.get("key") or own_name) if key == "value" else key
