"""The Semantic tab of an agent's page."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse

from apps.browser.addresses import go
from apps.browser.fields import given, json_in, text_in
from apps.browser.notices import say, undo_by
from apps.browser.pages import Request, action, page
from apps.browser.paging import paging_in, slice_of
from apps.browser.questions import confirm
from apps.browser.views.agents import agent_named, show_tab
from apps.semantic import paths, trees
from apps.semantic.models import Change

_ROWS_PER_PAGE = 200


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
    chosen = trees.Subtree(agent_id=agent_named(request), **given(request.GET, "key"))
    stored = trees.read_tree(request.actor, chosen)
    value = paths.value_at(stored.root, chosen.key) if chosen.key else paths.MISSING
    return show_tab(
        request,
        "semantic",
        rows=slice_of(_rows_of(stored.root), request.GET, "keys", _ROWS_PER_PAGE),
        key=chosen.key or "",
        chosen=None if value is paths.MISSING else Row(chosen.key or "", value),
        revision=stored.revision,
        history=trees.read_history(request.actor, chosen, paging_in(request.GET)),
    )


@page
def version(request: Request) -> HttpResponse:
    earlier = trees.Reversion(agent_id=agent_named(request), **given(request.GET, "key", "revision"))
    stored = trees.read_tree(request.actor, earlier)
    return show_tab(
        request,
        "semantic_version",
        earlier=earlier,
        then=_spelled(trees.read_earlier_value(request.actor, earlier)),
        now=_spelled(paths.value_at(stored.root, earlier.key or "")),
        revision=stored.revision,
    )


@action
def write(request: Request) -> HttpResponse:
    value = (json_in if request.POST.get("type") == "json" else text_in)(request.POST, "value")
    wanted = trees.SemanticValue(**_target(request), value=value)
    present = _spelled(paths.value_at(trees.read_tree(request.actor, wanted).root, wanted.key))
    if present and "is_shown" not in request.POST:
        confirm(request, "overwrite", present, key=wanted.key, now=present, then=_spelled(value))
    return _changed(request, trees.write_value(request.actor, wanted), "Saved {}.")


@action
def delete(request: Request) -> HttpResponse:
    return _changed(request, trees.delete_key(request.actor, trees.SeenKey(**_target(request))), "Deleted {}.")


@action
def revert(request: Request) -> HttpResponse:
    reversion = trees.Reversion(**_target(request), **given(request.POST, "revision"))
    change = trees.revert(request.actor, reversion)
    return _changed(request, change, f"Restored {{}} as it stood at revision {reversion.revision}.")


def _target(request: Request) -> dict[str, Any]:
    return given(request.POST, "agent_id", "key", "expected_revision")


def _changed(request: Request, change: Change, notice: str) -> HttpResponse:
    agent = request.POST["agent_id"]
    before = {"revision": change.revision - 1, "expected_revision": change.revision}
    undo = undo_by(request, "revert-semantic", agent_id=agent, key=change.key, **before)
    say(request, notice.format(change.key or "the whole tree"), undo)
    return go("agent-semantic", agent=agent)


def _spelled(value: Any) -> str:
    return "" if value is paths.MISSING else json.dumps(value, ensure_ascii=False, indent=2, sort_keys=True)


def _rows_of(node: paths.Node, prefix: str = "") -> Iterator[Row]:
    for name, value in sorted(node.items()):
        row = Row(prefix + name, value)
        yield row
        if row.is_branch:
            yield from _rows_of(value, f"{row.key}.")
