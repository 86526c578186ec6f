"""A memory as a reviewer is shown it, and the decision that comes back."""

from dataclasses import dataclass
from typing import Any, Self

from django.http import QueryDict

from apps.browser.fields import given, list_in, text_in
from apps.core.actor import Actor
from apps.memories.models import Memory, Tier
from apps.memories.review.consequences import Handover, endings_of, handover_at_promotion, handover_of, may_be_replaced
from apps.memories.review.decisions import Decision
from apps.memories.writing.locking import etag_of
from apps.search.hits import Hit


@dataclass(frozen=True)
class Proposal:
    memory: Memory
    endings: list[Memory]
    handover: Handover | None

    @classmethod
    def of(cls, actor: Actor, memory: Memory) -> Self:
        return cls(memory, endings_of(actor, memory), handover_at_promotion(actor, memory))

    @property
    def seen(self) -> str:
        return f"{self.memory.pk}:{self.memory.revision}:{etag_of(self.endings)}"


@dataclass(frozen=True)
class Neighbour:
    """A memory that is shown beside a proposal, which may take its place."""

    hit: Hit
    handover: Handover
    may_be_replaced: bool

    @classmethod
    def of(cls, actor: Actor, hit: Hit, proposal: Memory) -> Self:
        return cls(hit, handover_of(actor, hit.memory, proposal), may_be_replaced(hit.memory, proposal))

    @property
    def verdict(self) -> str:
        return f"{self.tier} {self.hit.memory.pk}:{self.hit.memory.revision}"

    @property
    def tier(self) -> str:
        return self.hit.memory.tier if self.hit.memory.is_curated else Tier.FACTS


def decision_in(form: QueryDict, seen: str) -> Decision:
    """The button's value is `reject`, `keep` or a tier. After it may come the memory to replace, and `group`."""
    verdict, *rest = form.get("verdict", "").split(" ")
    proposal, older = _as_seen(seen), next((_as_seen(each) for each in rest if each != "group"), None)
    declined = _declined(form, [each["id"] for each in (proposal, older) if each])
    return Decision(
        **proposal,
        **given(form, "reason", "lifts_expiry"),
        tier=None if verdict in ("reject", "keep") else verdict,
        keeps=verdict == "keep",
        duplicates=[_as_seen(each) for each in form.getlist("twin")] if "group" in rest else [],
        rejects_duplicates=form.get("twins_are") == "rejected",
        content=text_in(form, "content") if "content" in form else None,
        tags=list_in(form, "tags") if "new_tags" in form else None,
        replaces=older,
        declined_tags=[each.removeprefix("tag:") for each in declined if each.startswith("tag:")],
        declines_pin="pin" in declined,
        declines_paths="paths" in declined,
        declines_team_wide="team-wide" in declined,
    )


def _declined(form: QueryDict, ids: list[str]) -> list[str]:
    """What the reviewer unticked. A browser sends no unticked box, so each has a hidden field with the same value."""
    unticked = (each.partition(" ") for each in form.getlist("offered") if each not in form.getlist("handed_over"))
    return [what for id, _, what in unticked if id in ids]


def _as_seen(seen: str) -> dict[str, Any]:
    return dict(zip(("id", "expected_revision", "endings_seen"), seen.split(":"), strict=False))
