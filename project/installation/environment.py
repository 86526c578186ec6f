"""Reading settings so that a mistyped one stops the start, instead of taking some other meaning."""

import os
from typing import Annotated, Any

from django.core.exceptions import ImproperlyConfigured
from pydantic import StringConstraints, TypeAdapter, ValidationError

Address = Annotated[str, StringConstraints(pattern=r"^https?://[^\s/]\S*$")]
Hosts = Annotated[str, StringConstraints(pattern=r"^[^/*@]*$", to_lower=True)]
_WANTED = {
    Address: "an address that begins with https:// or http://",
    Hosts: "host names with commas between, and no scheme, path or wildcard",
    bool: "1 or 0",
    int: "a whole number",
    float: "a number, with no unit",
}


def setting(name: str, kind: Any, default: Any) -> Any:
    if not (text := os.environ.get(name, "").strip()):
        return default
    try:
        return TypeAdapter(kind).validate_python(text)
    except ValidationError:
        raise ImproperlyConfigured(f"{name} is {text!r}, but must be {_WANTED[kind]}.") from None
