"""Refusing a request that could ask for too many objects, before any of it runs."""

from collections.abc import Iterator
from typing import Any

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLSchema,
    OperationDefinitionNode,
    get_named_type,
    get_nullable_type,
    is_list_type,
    type_from_ast,
    value_from_ast_untyped,
)
from strawberry.extensions import SchemaExtension

from apps.core import limits
from apps.core.errors import LimitExceeded

_SIZES = ("first", "limit")
#: The highest limits that any list has.
_MOST_OBJECTS, _MOST_SCALARS = limits.STEPS, limits.VECTOR_DIMENSIONS


class CostLimiter(SchemaExtension):
    def on_execute(self) -> Iterator[None]:
        request: Any = self.execution_context
        _check_variables(request.schema._schema, request.graphql_document, request.variables or {})
        cost = _Estimate(request.schema._schema, request.graphql_document, request.variables or {}).total()
        if cost > limits.QUERY_COST:
            raise LimitExceeded(
                f"The request could give {cost:,} objects; the limit is {limits.QUERY_COST:,}. Ask for smaller pages."
            )
        yield


def _check_variables(schema: GraphQLSchema, document: DocumentNode, variables: dict[str, Any]) -> None:
    """GraphQL would convert every item of a list before the core could count them."""
    for operation in document.definitions:
        for each in getattr(operation, "variable_definitions", None) or ():
            name = each.variable.name.value
            _check_lists(variables.get(name), type_from_ast(schema, each.type), name)


def _check_lists(value: Any, declared: Any, name: str) -> None:
    fields = getattr(get_named_type(declared), "fields", None)
    if isinstance(value, list) and is_list_type(get_nullable_type(declared)):
        most = _MOST_OBJECTS if fields else _MOST_SCALARS
        if len(value) > most:
            raise LimitExceeded(f"Has {len(value):,} items, which is past its limit. Send fewer.", field=name)
        for item in value if fields else ():
            _check_lists(item, get_named_type(declared), name)
    elif isinstance(value, dict) and fields:
        if len(value) > _MOST_OBJECTS:
            raise LimitExceeded(f"Has {len(value):,} fields, far more than its type.", field=name)
        for inner in value.keys() & fields.keys():
            _check_lists(value[inner], fields[inner].type, inner)


class _Estimate:
    """Each object counts once, times the size of every page or limit around it. The document is valid."""

    def __init__(self, schema: GraphQLSchema, document: DocumentNode, variables: dict[str, Any]) -> None:
        self._schema, self._variables = schema, variables
        self._operations = [each for each in document.definitions if isinstance(each, OperationDefinitionNode)]
        self._fragments = {
            each.name.value: each for each in document.definitions if isinstance(each, FragmentDefinitionNode)
        }
        self._of_fragments: dict[str, int] = {}

    def total(self) -> int:
        for operation in self._operations:
            for each in operation.variable_definitions or ():
                if each.default_value:
                    self._variables = {
                        each.variable.name.value: value_from_ast_untyped(each.default_value)
                    } | self._variables
        return max(self._within(each, self._schema.get_root_type(each.operation)) for each in self._operations)

    def _within(self, node: Any, parent: Any) -> int:
        return sum(self._of(each, parent) for each in node.selection_set.selections)

    def _of(self, node: Any, parent: Any) -> int:
        if isinstance(node, FragmentSpreadNode):
            if (name := node.name.value) not in self._of_fragments:
                self._of_fragments[name] = self._within(self._fragments[name], parent)
            return self._of_fragments[name]
        if not isinstance(node, FieldNode):
            return self._within(node, parent)
        field = parent and parent.fields.get(node.name.value)
        if not field or not node.selection_set:
            return 0
        return self._size(node, field) * (1 + self._within(node, get_named_type(field.type)))

    def _size(self, node: FieldNode, field: Any) -> int:
        given = {each.name.value: each.value for each in node.arguments or ()}
        for name in field.args.keys() & _SIZES:
            size = value_from_ast_untyped(given[name], self._variables) if name in given else None
            size = size if isinstance(size, int | float) else field.args[name].default_value
            return int(max(1, min(size, limits.PAGE_SIZE)))  # The core refuses a size outside these.
        return 1
