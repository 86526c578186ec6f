"""Errors as GraphQL clients see them."""

import re
from typing import Any

from graphql import GraphQLError, GraphQLSyntaxError
from strawberry.utils.str_converters import to_camel_case

from apps.core import metrics
from apps.core.errors import Invalid, LimitExceeded, TeamloreError
from apps.core.masking import mask_error

_LONGEST_MESSAGE = 1000  # GraphQL's own messages quote the offending value, however long.


def format_error(error: GraphQLError) -> dict[str, Any]:
    return {**error.formatted, **format_refusal(_cause_of(error))}


def format_refusal(error: TeamloreError) -> dict[str, Any]:
    metrics.count_error(error)
    extensions = {"code": error.code} | ({"field": to_camel_case(error.field)} if error.field else {})
    return {"message": error.describe(to_camel_case), "extensions": extensions}


def _cause_of(error: GraphQLError) -> TeamloreError:
    cause = error.original_error
    if isinstance(cause, TeamloreError):
        return cause
    is_syntax = isinstance(error, GraphQLSyntaxError)
    if (isinstance(cause, RecursionError) and not error.path) or (is_syntax and "nested too deeply" in error.message):
        return LimitExceeded("The request is nested too deeply. Flatten it.")
    if is_syntax and re.search(r"more than \d+ tokens", error.message):
        return LimitExceeded(f"{error.message} Pass large inputs as variables.")
    if cause and error.path and not isinstance(cause, GraphQLError):
        return mask_error(cause)
    return Invalid(error.message[:_LONGEST_MESSAGE])
