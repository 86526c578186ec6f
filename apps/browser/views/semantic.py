"""The Semantic tab of an agent's page."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.contrib import messages
from django.http import HttpResponse

from apps.browser.fields import given, json_in, paging_in, text_in
from apps.browser.pages import Request, action, go, page
from apps.browser.views.agents import agent_named, show_tab
from apps.core.paging import Paging
from apps.semantic import paths, trees

_MOST_ROWS = 200


@dataclass(frozen=True)
class Row:
    key: str
    value: Any

    @property
    def name(self) -> str:
        return self.key.rpartition(".")[2]

    @property
    def indent(self) -> range:
        return range(self.key.count("."))

    @property
    def is_branch(self) -> bool:
        """An object with a dot in one of its names has no path to them, so it is shown as a value."""
        names = self.value if isinstance(self.value, dict) else {}
        return bool(names) and all(name.strip() and "." not in name for name in names)

    @property
    def is_text(self) -> bool:
        return isinstance(self.value, str)


@page
def tree(request: Request) -> HttpResponse:
    actor, whole = request.actor, trees.Subtree(agent_id=agent_named(request))
    chosen = trees.Subtree(agent_id=whole.agent_id, **given(request.GET, "key"))
    # Before the values, so that a write in between is a conflict and not a lost update.
    latest = trees.read_history(actor, whole, Paging(first=1)).rows
    root = trees.read_value(actor, whole) or {}
    rows = list(islice(_rows_of(root), _MOST_ROWS + 1))
    value = paths.value_at(root, chosen.key) if chosen.key else paths.MISSING
    return show_tab(
        request,
        "semantic",
        rows=rows[:_MOST_ROWS],
        has_more=len(rows) > _MOST_ROWS,
        key=chosen.key or "",
        chosen=None if value is paths.MISSING else Row(chosen.key or "", value),
        revision=latest[0].revision if latest else 0,
        history=trees.read_history(actor, chosen, paging_in(request.GET)),
    )


@action
def write(request: Request) -> HttpResponse:
    value = (json_in if request.POST.get("type") == "json" else text_in)(request.POST, "value")
    change = trees.write_value(request.actor, trees.SemanticValue(**_target(request), value=value))
    return _changed(request, f"Saved as revision {change.revision}.")


@action
def delete(request: Request) -> HttpResponse:
    trees.delete_key(request.actor, trees.SeenKey(**_target(request)))
    return _changed(request, "Deleted. The history can bring it back.")


@action
def revert(request: Request) -> HttpResponse:
    reversion = trees.Reversion(**_target(request), **given(request.POST, "revision"))
    trees.revert(request.actor, reversion)
    return _changed(request, f"It is back as it stood at revision {reversion.revision}.")


def _target(request: Request) -> dict[str, Any]:
    return given(request.POST, "agent_id", "key", "expected_revision")


def _changed(request: Request, notice: str) -> HttpResponse:
    messages.success(request, notice)
    return go("agent-semantic", agent=request.POST["agent_id"])


def _rows_of(node: paths.Node, prefix: str = "") -> Iterator[Row]:
    for name, value in sorted(node.items()):
        yield (row := Row(prefix + name, value))
        if row.is_branch:
            yield from _rows_of(value, f"{row.key}.")
