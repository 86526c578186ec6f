"""A memory as a reviewer is shown it, and the decision that comes back."""

from dataclasses import dataclass
from typing import Any, Self

from django.http import QueryDict

from apps.browser.fields import given, text_in
from apps.core.actor import Actor
from apps.memories.models import Memory
from apps.memories.review.decisions import Decision
from apps.memories.review.endings import endings_of
from apps.memories.writing.locking import seal_of


@dataclass(frozen=True)
class Proposal:
    memory: Memory
    endings: list[Memory]

    @classmethod
    def of(cls, actor: Actor, memory: Memory) -> Self:
        return cls(memory, endings_of(actor, memory))

    @property
    def seen(self) -> str:
        return f"{self.memory.pk}:{self.memory.revision}:{seal_of(self.endings)}"


def decision_in(form: QueryDict, seen: str) -> Decision:
    """The button's value is `reject`, `keep` or a tier, and after a space the memory to replace or `group`."""
    verdict, _, older = form.get("verdict", "").partition(" ")
    is_group = older == "group"
    return Decision(
        **_as_seen(seen),
        **given(form, "reason"),
        tier=None if verdict in ("reject", "keep") else verdict,
        keeps=verdict == "keep",
        twins=[_as_seen(twin) for twin in form.getlist("twin")] if is_group else [],
        rejects_twins=form.get("twins_are") == "rejected",
        content=text_in(form, "content") if "content" in form else None,
        replaces=_as_seen(older) if older and not is_group else None,
    )


def _as_seen(seen: str) -> dict[str, Any]:
    return dict(zip(("id", "expected_revision", "endings_seen"), seen.split(":"), strict=False))
