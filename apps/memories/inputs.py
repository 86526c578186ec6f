import re
from typing import Annotated, Any

from django.db import models
from pydantic import AfterValidator, Field

from apps.core import limits
from apps.core.end_users import EndUserId
from apps.core.inputs import (
    Fraction,
    Id,
    Input,
    Json,
    JsonObject,
    MemoryId,
    Moment,
    Name,
    Note,
    OptionalName,
    Tags,
    Text,
    lenient,
    text,
)
from apps.core.projects import TEAM_WIDE, ProjectOrTeamWide
from apps.memories.models import KeyScope, Status, Tier
from apps.memories.paths import Patterns

DEFAULT_CONFIDENCE = 0.8
RESERVED_KINDS = {
    "chunk": "upload a document",
    "relation": "add a fact to the graph",
    "feedback": "use setRecordFeedback (the set_use_case_record_feedback tool)",
}


def _one_word(kind: str) -> str:
    if not re.fullmatch(r"[\w-]+", kind):
        raise ValueError("Must be one word of letters, digits, - and _, such as 'insight'.")
    return kind


def _unreserved(kind: str) -> str:
    if kind in RESERVED_KINDS:
        raise ValueError(f"{kind!r} is reserved. Choose another word, or {RESERVED_KINDS[kind]}.")
    return kind


def _curated(tier: Tier) -> Tier:
    if tier == Tier.PROPOSED:
        raise ValueError("Must be a curated tier: canonical, facts, decisions or failures.")
    return tier


def _not_null(value: Any) -> Any:
    if value is None:
        raise ValueError("Must not be null. To remove a key, delete it.")
    return value


def _scope_meant(scope: str) -> str:
    if scope.lower() == "use_case":
        raise ValueError(f"'use_case' is reserved. Choose workspace or workflow, or {RESERVED_KINDS['feedback']}.")
    return "workflow" if scope.lower() == "pipeline" else scope.lower()


Scope = Annotated[KeyScope, lenient(_scope_meant)]
Kind = Annotated[str, text(50), lenient(str.lower), AfterValidator(_one_word)]
WritableKind = Annotated[Kind, AfterValidator(_unreserved)]
AnyTier = Annotated[Tier, lenient(str.lower)]
CuratedTier = Annotated[AnyTier, AfterValidator(_curated)]
KeyValue = Annotated[Json, AfterValidator(_not_null)]
Source = Annotated[str, text(limits.SOURCE_CHARACTERS, may_be_blank=True)]


class NewMemory(Input):
    content: Text
    kind: WritableKind = "observation"
    tier: AnyTier = Tier.PROPOSED
    tags: Tags | None = None
    metadata: JsonObject = {}
    confidence: Fraction | None = None
    agent_id: Name | None = None
    source: Source = ""
    author: OptionalName = ""
    thread: OptionalName = ""
    occurred_at: Moment | None = None
    expires_at: Moment | None = None
    supersedes: MemoryId | None = None
    #: Stores it for every project, and not for the one that the writer works in.
    team_wide: bool = False
    paths: Patterns = []
    run_id: OptionalName = ""


class NewMemories(Input):
    inputs: Annotated[list[NewMemory], Field(max_length=limits.BATCH)]


class MemoryReference(Input):
    id: MemoryId


class SeenMemory(MemoryReference):
    """A memory as the caller last saw it."""

    expected_revision: int | None = None


class MemoryEdit(SeenMemory):
    """Fields left out stay as they are."""

    content: Text | None = None
    #: Of a keyed memory.
    value: KeyValue = None
    tags: Tags | None = None
    metadata: JsonObject | None = None
    confidence: Fraction | None = None
    paths: Patterns | None = None
    #: Giving None lifts the expiry.
    expires_at: Moment | None = None
    run_id: OptionalName = ""


class Promotion(SeenMemory):
    tier: CuratedTier


class Move(SeenMemory):
    project: ProjectOrTeamWide = TEAM_WIDE


class Pinning(SeenMemory):
    pinned: bool = True


class Rejection(SeenMemory):
    reason: Note = ""


class Comparison(models.TextChoices):
    EQ = "eq"
    NE = "ne"
    GT = "gt"
    GTE = "gte"
    LT = "lt"
    LTE = "lte"
    CONTAINS = "contains"


class ValueCondition(Input):
    """A condition on a part of a keyed memory's value. A part that is missing counts as null."""

    path: Annotated[
        list[Annotated[str, text(limits.NOTE_CHARACTERS, may_be_blank=True)]], Field(max_length=limits.JSON_DEPTH)
    ] = []
    comparison: Annotated[Comparison, lenient(str.lower)] = Comparison.EQ
    operand: Json = None


class MemoryFilter(Input):
    """Every field given must match; within a list, any item."""

    ids: Annotated[list[MemoryId], Field(max_length=limits.BATCH)] | None = None
    tags: Tags | None = None
    #: Has every one of these.
    all_tags: Tags | None = None
    #: Its metadata contains this object.
    metadata: JsonObject | None = None
    #: Only this end user's. For curators, unless it is the one acted for.
    end_user_id: EndUserId | None = None
    #: Only this project's, whichever the actor works in. Blank for only the team-wide.
    project: ProjectOrTeamWide | None = None
    #: True adds every end user's. For curators.
    every_end_user: bool | None = None
    tiers: Annotated[list[AnyTier], Field(max_length=limits.TAGS)] | None = None
    kinds: Annotated[list[Kind], Field(max_length=limits.TAGS)] | None = None
    without_kinds: Annotated[list[Kind], Field(max_length=limits.TAGS)] | None = None
    statuses: Annotated[list[Annotated[Status, lenient(str.lower)]], Field(max_length=limits.TAGS)] | None = None
    agent_id: Name | None = None
    source: Annotated[str, text(limits.SOURCE_CHARACTERS)] | None = None
    thread: Name | None = None
    run_id: Name | None = None
    document_id: Id | None = None
    has_key: bool | None = None
    key_scope: Scope | None = None
    workflow_id: Name | None = None
    workflow_prefix: Name | None = None
    value_where: Annotated[list[ValueCondition], Field(max_length=limits.VALUE_CONDITIONS)] | None = None
    contains: Name | None = None
    #: True keeps to the review queue.
    needs_review: bool | None = None
    is_pinned: bool | None = None
    has_secret: bool | None = None
    min_confidence: Fraction | None = None
    occurred_after: Moment | None = None
    occurred_before: Moment | None = None

    @property
    def is_empty(self) -> bool:
        """Whether it leaves out none of the memories that it is applied to."""
        conditions = [value for name, value in self if name != "every_end_user"]
        return self.has_key is None and all(
            value is None or value is False or value in ([], {}) for value in conditions
        )
