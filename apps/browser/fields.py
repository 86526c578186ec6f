"""From a form or a query string to the arguments of a core input."""

import json
from typing import Any

from django.http import QueryDict

from apps.core.errors import Invalid
from apps.core.paging import Paging

PAGE_SIZE = 25


def given(form: QueryDict, *names: str) -> dict[str, Any]:
    """A blank field counts as left out."""
    return {name: text_in(form, name) for name in names if text_in(form, name).strip()}


def text_in(form: QueryDict, name: str) -> str:
    return form.get(name, "").replace("\r\n", "\n")  # A form sends every line break as CRLF.


def list_in(form: QueryDict, name: str) -> list[str]:
    """The boxes that are ticked, and whatever is typed beside them with commas between."""
    typed = [item.strip() for item in form.get(f"new_{name}", "").split(",")]
    return [item for item in [*form.getlist(name), *typed] if item]


def json_in(form: QueryDict, name: str) -> Any:
    try:
        return json.loads(text_in(form, name))
    except (ValueError, RecursionError) as error:
        raise Invalid(f"Is not JSON: {error}.", field=name) from None


def paging_in(query: QueryDict, name: str = "after") -> Paging:
    return Paging(first=PAGE_SIZE, after=query.get(name) or None)
