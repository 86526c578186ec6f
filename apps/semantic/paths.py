"""Dotted paths into a JSON tree. The empty path is the whole tree."""

from collections.abc import Iterator
from typing import Any

from apps.core.errors import Invalid

Node = dict[str, Any]
MISSING: Any = object()
_MOST_CANDIDATES_LISTED = 20


def value_at(root: Node, key: str) -> Any:
    node: Any = root
    for name in key.split(".") if key else []:
        if not isinstance(node, dict) or name not in node:
            return MISSING
        node = node[name]
    return node


def with_value(root: Node, key: str, value: Any) -> Node:
    """A tree with `value` at `key`, or with nothing there for MISSING. The one given is not changed."""
    return _with_value(root, key.split("."), 0, value) if key else dict(value)


def _with_value(node: Any, names: list[str], depth: int, value: Any) -> Node:
    if not isinstance(node, dict):
        parent = ".".join(names[:depth])
        raise Invalid(f"{parent!r} holds a value, not an object. Replace or delete it first.", field="key")
    name = names[depth]
    child = value if depth == len(names) - 1 else _with_value(node.get(name, {}), names, depth + 1, value)
    return {key: each for key, each in (node | {name: child}).items() if each is not MISSING}


def key_meant(root: Node, key: str) -> str:
    """The key itself or, for a bare one that is not at the top, the one nested key of that name."""
    if not key or "." in key or key in root:
        return key
    candidates = sorted(path for path in _keys_beneath(root) if path.endswith(f".{key}"))
    if len(candidates) > 1:
        raise Invalid(
            f"Matches several keys. Use one of: {', '.join(candidates[:_MOST_CANDIDATES_LISTED])}.", field="key"
        )
    return candidates[0] if candidates else key


def keys_above(key: str) -> list[str]:
    """The key and every key that holds it."""
    names = key.split(".")
    return [".".join(names[:depth]) for depth in range(len(names) + 1)]


def _keys_beneath(node: Node, prefix: str = "") -> Iterator[str]:
    for name, child in node.items():
        yield prefix + name
        if isinstance(child, dict):
            yield from _keys_beneath(child, f"{prefix}{name}.")
