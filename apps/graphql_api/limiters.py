"""Strawberry's limits on a document's shape, reported as LIMIT_EXCEEDED."""

from typing import Any

from graphql import GraphQLError, ValidationContext, ValidationRule
from strawberry.extensions import max_aliases, query_depth_limiter

from apps.core import limits
from apps.core.errors import LimitExceeded


def _reporting_our_code(rule: type[ValidationRule]) -> type[ValidationRule]:
    class Limiter(ValidationRule):
        def __init__(self, context: ValidationContext) -> None:
            def report(error: GraphQLError) -> Any:
                context.report_error(GraphQLError(error.message, original_error=LimitExceeded(error.message)))

            super().__init__(context)
            # These validation rules do all their work in their constructors.
            rule(ValidationContext(context.schema, context.document, context._type_info, report))

    return Limiter


# Made once: the validation cache is keyed by these classes.
RULES = [
    _reporting_our_code(query_depth_limiter.create_validator(limits.QUERY_DEPTH, should_ignore=None)),
    _reporting_our_code(max_aliases.create_validator(limits.QUERY_ALIASES)),
]
