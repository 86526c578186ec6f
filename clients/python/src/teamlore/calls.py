"""Turning a method's arguments into one GraphQL request."""

import copy
from collections.abc import Mapping
from typing import Any, Self, TypeVar, overload

from teamlore.results import Page, build, camel, selection
from teamlore.transport import Transport

T = TypeVar("T")

#: An argument has the same type wherever it appears. Those named `input` say theirs.
_TYPES = {
    **dict.fromkeys(["id", "agent_id", "use_case_id", "row_id", "run_id", "workflow_id", "task_id"], "ID!"),
    **dict.fromkeys(["query", "key", "entity", "text", "reason", "comment", "after", "idempotency_key"], "String!"),
    **dict.fromkeys(["limit", "first", "depth", "expected_revision"], "Int!"),
    **dict.fromkeys(["pinned", "include_history", "latest_first"], "Boolean!"),
    **dict.fromkeys(["as_of", "at"], "DateTime!"),
    **dict.fromkeys(["config", "step_input_data"], "JSON!"),
    "filter": "MemoryFilter!",
    "inputs": "[MemoryInput!]!",
    "vector": "[Float!]!",
    "mode": "SearchMode!",
    "tier": "Tier!",
    "flag": "Flag!",
    "scope": "KeyScope!",
    "status": "FeedbackStatus!",
    "entity_type": "EntityType!",
}
_ENUMS = {"mode", "flag", "tier", "scope", "key_scope", "status", "merge", "entity_type", "source_type", "target_type"}
_ENUM_LISTS = {"tiers", "statuses"}
_NESTED = {"input", "filter", "inputs", "steps", "messages"}


class Caller:
    def __init__(
        self, url: str | None = None, token: str | None = None, *, timeout: float = 30, retries: int = 3
    ) -> None:
        """With no URL or token, it takes TEAMLORE_URL and TEAMLORE_TOKEN, or else the server on this machine."""
        self._transport = Transport(url, token, timeout, retries)

    def graphql(self, document: str, /, **variables: Any) -> dict[str, Any]:
        """Any operation of the API. Only a document with no mutation in it is retried."""
        data: dict[str, Any] = self._transport.graphql(document, variables, is_idempotent="mutation" not in document)
        return data

    def for_end_user(self, id: str) -> Self:
        """A client that acts for one end user. It shares this one's connections, and closing it leaves them open."""
        acting = copy.copy(self)
        acting._transport = self._transport.for_end_user(id)
        return acting

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @overload
    def _query(self, field: str, result: type[T], /, **arguments: Any) -> T: ...
    @overload
    def _query(self, field: str, result: str, /, **arguments: Any) -> Any: ...
    def _query(self, field: str, result: type | str, /, **arguments: Any) -> Any:
        return self._send("query", field, result, arguments, is_idempotent=True)

    def _query_all(self, field: str, item: type[T], /, **arguments: Any) -> list[T]:
        return list(self._send("query", field, item, arguments, is_idempotent=True))

    @overload
    def _mutate(self, field: str, result: type[T], /, **arguments: Any) -> T: ...
    @overload
    def _mutate(self, field: str, result: str, /, **arguments: Any) -> Any: ...
    def _mutate(self, field: str, result: type | str, /, **arguments: Any) -> Any:
        return self._send("mutation", field, result, arguments, is_idempotent=arguments.pop("is_idempotent", False))

    def _write(self, field: str, result: type[T], input_type: str, input: Mapping[str, Any], /, **arguments: Any) -> T:
        return self._mutate(field, result, input_type=input_type, input=input, **arguments)

    def _page(self, field: str, item: type[T], /, **arguments: Any) -> Page[T]:
        page = self._query(
            field, f"{{ edges {{ node {selection(item)} }} pageInfo {{ hasNextPage endCursor }} }}", **arguments
        )
        cursor = page["pageInfo"]["endCursor"] if page["pageInfo"]["hasNextPage"] else None
        return Page([build(item, edge["node"]) for edge in page["edges"]], cursor)

    def _send(self, operation: str, field: str, result: type | str, arguments: dict[str, Any], **options: Any) -> Any:
        """`result` is a class to fill, or else a selection whose data is given as it comes."""
        types = _TYPES | {"input": f"{arguments.pop('input_type', '')}!"}
        names = [name for name, value in arguments.items() if value is not None]
        declared = ", ".join(f"${camel(name)}: {types[name]}" for name in names)
        passed = ", ".join(f"{camel(name)}: ${camel(name)}" for name in names)
        wanted = result if isinstance(result, str) else selection(result)
        document = f"{operation}({declared}) {{ {field}({passed}) {wanted} }}".replace("()", "")
        data = self._transport.graphql(document, _spelled(arguments, _NESTED), **options)[field]
        return data if isinstance(result, str) else build(result, data)


def _spelled(fields: Mapping[str, Any], nested: set[str]) -> dict[str, Any]:
    """As GraphQL spells them. The caller's own JSON, such as a run's `input`, is left as it is."""
    return {camel(name): _value(name, value, nested) for name, value in fields.items() if value is not None}


def _value(name: str, value: Any, nested: set[str]) -> Any:
    if name in nested:
        inner = nested - {"input"}
        return _spelled(value, inner) if isinstance(value, Mapping) else [_spelled(each, inner) for each in value]
    if name in _ENUM_LISTS:
        return [each.upper() for each in value]
    return value.upper().replace("PIPELINE", "WORKFLOW") if name in _ENUMS else value
