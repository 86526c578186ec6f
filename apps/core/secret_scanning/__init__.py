"""Finding credentials in text, by their form or by the name that they are assigned to.

Randomness alone is no sign: a commit hash and a UUID look the same. Every search here takes linear time, and lets
other threads run meanwhile.
"""

from collections.abc import Iterator

from apps.core.secret_scanning import assignments, catalogue, forms, places
from apps.core.secret_scanning.assignments import find_in_field
from apps.core.secret_scanning.values import Secret

__all__ = ["Secret", "find_in_field", "find_secrets"]

_SHORTEST = 8


def find_secrets(text: str) -> Iterator[Secret]:
    """They may overlap. The finder that names a secret best comes first."""
    if len(text) >= _SHORTEST:
        yield from forms.find_by_prefix(text)
        yield from forms.find_private_keys(text)
        yield from catalogue.find_in_catalogue(text)
        yield from places.find_by_place(text)
        yield from assignments.find_by_name(text)
