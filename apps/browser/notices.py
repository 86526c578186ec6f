"""Saying what happened and to what, with the way to undo it."""

import json
from collections.abc import Sequence
from typing import Any, TypedDict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.text import Truncator

from apps.browser.addresses import go_back, link
from apps.browser.pages import Request
from apps.core.actor import Role
from apps.memories.history.restoring import Restoration
from apps.memories.models import Memory

LAST_DECISION = "last_decision"
_CHARACTERS_QUOTED = 70
_MEMORIES_QUOTED = 3


class Undo(TypedDict):
    """A form that takes an action back. The core checks it like any other."""

    address: str
    fields: list[tuple[str, str]]


def undo_by(request: Request, route: str, /, *path: object, **fields: Any) -> Undo:
    lists = {name: value if isinstance(value, list) else [value] for name, value in fields.items()}
    pairs = [(name, str(item)) for name, items in lists.items() for item in items if item is not None]
    return Undo(address=link(route, *path, team=request.team.pk), fields=pairs)


def undo_by_restoring(request: Request, steps: Sequence[Restoration], back: str | None = None) -> Undo | None:
    if not steps or not request.actor.has(Role.CURATOR):
        return None
    spelled = [f"{step.id}:{step.expected_revision}:{step.revision}" for step in steps]
    return undo_by(request, "undo", step=spelled, back=back)


def say(request: HttpRequest, notice: str, undo: Undo | None = None) -> None:
    request.session.pop(LAST_DECISION, None)  # The review page offers to undo it only while it is the last action.
    messages.success(request, notice, extra_tags=json.dumps(undo) if undo else "")


def done(request: Request, notice: str, otherwise: str = "memories", undo: Undo | None = None) -> HttpResponse:
    say(request, notice, undo)
    return go_back(request, otherwise)


def named(memories: Sequence[Memory]) -> str:
    quotes = [f"“{Truncator(each.content[:500]).chars(_CHARACTERS_QUOTED)}”" for each in memories[:_MEMORIES_QUOTED]]
    if len(memories) == 1:
        return quotes[0]
    return f"{len(memories):,} memories: {', '.join(quotes)}{' and others' * (len(memories) > len(quotes))}"


def stored_notice(memory: Memory, is_new: bool) -> str:
    if not is_new:
        return f"Nothing was added: the team has {named([memory])} already, and it is {memory.current_status}."
    return f"Stored {named([memory])} {f'in {memory.tier}' if memory.is_curated else 'as a proposal'}."


def listed_or(items: Sequence[str] | None, otherwise: str) -> str:
    return ", ".join(items) if items else otherwise
