"""The lines of an export. A field is named as its column is, and a later version may only add ones with defaults."""

import base64
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from django.utils import timezone
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from apps.context.inputs import ContextRequest
from apps.core import limits
from apps.core.end_users import NOBODY, EndUserId
from apps.core.inputs import Fraction, Input, Json, JsonObject, Moment, Name, Note, OptionalName, Text, text
from apps.core.projects import TEAM_WIDE, ProjectOrTeamWide
from apps.core.text import fold_case
from apps.feedback.models import FeedbackStatus
from apps.graph.models import EntityType, MergeStatus
from apps.insights.checks.conditions import Conditions
from apps.memories.inputs import Kind, Source
from apps.memories.memory_types import CHUNK, RELATION
from apps.memories.models import Action, Fault, Tier
from apps.memories.paths import Patterns

FORMAT = "teamlore"
VERSION = 3

AnyText = Annotated[str, text(limits.TEXT_CHARACTERS, may_be_blank=True)]
# Wider than what one call may send, since several tag scopes can each add their own.
StoredTags = Annotated[
    list[Annotated[Source, AfterValidator(fold_case)]], AfterValidator(lambda tags: sorted(set(tags)))
]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Prefix = Annotated[str, text(12, may_be_blank=True)]
Owner = Literal[""] | EndUserId
StoredStatus = Literal["active", "rejected", "superseded"]
StatedType = EntityType | Literal[""]


def _numbered(numbers: list[int]) -> None:
    if numbers != sorted(set(numbers)):
        raise ValueError("Its revisions are repeated or out of order.")


class SemanticChange(Input):
    key: Source
    #: Checked as it is replayed, since it may be as large as a whole tree.
    value: Any
    is_deletion: bool
    author: Source
    created_at: Moment

    @model_validator(mode="after")
    def _leaves_a_tree(self) -> Self:
        if not self.key and (self.is_deletion or not isinstance(self.value, dict)):
            raise ValueError("A change to the whole tree must give an object.")
        return self


class Agent(Input):
    name: Name
    allowed_tags: StoredTags | None
    created_at: Moment
    #: Replaying them gives its semantic tree.
    changes: list[SemanticChange]


class Verdict(Input):
    status: FeedbackStatus
    comment: Note
    reasons: list[Name]
    revision: Count
    updated_by: Source
    updated_at: Moment


class Feedback(Input):
    use_case_id: Name
    row_id: Name
    #: The last one stands.
    changes: Annotated[list[Verdict], Field(min_length=1)]

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        _numbered([change.revision for change in self.changes])
        return self


class Upload(Input):
    data: Annotated[bytes, BeforeValidator(lambda text: base64.b64decode(str(text), validate=True))] = Field(repr=False)
    digest: UUID
    source: Source
    tier: Tier
    run_id: OptionalName
    chunk_size: Count
    due_at: Moment | None
    asked_at: Moment = Field(default_factory=timezone.now)
    error: AnyText
    writer_name: Source
    writer_token: Prefix
    writer_agent: OptionalName
    writer_tags: StoredTags | None
    writer_reviewed_only: bool = False
    writer_project: ProjectOrTeamWide = TEAM_WIDE
    occurred_at: Moment | None = None


class Document(Input):
    id: UUID
    end_user: Owner = NOBODY
    project: ProjectOrTeamWide = TEAM_WIDE
    name: Source
    source: Source
    synced_origin: Note = ""
    synced_folder: Note = ""
    occurred_at: Moment | None = None
    pinned_sections: list[list[Note]] = []
    tags: StoredTags
    tier: Tier
    status: StoredStatus
    proposed_by: Source
    digest: UUID | None
    chunk_count: Count
    warnings: list[AnyText]
    revision: Count
    created_at: Moment
    updated_at: Moment
    #: A version that is waiting, or has failed.
    upload: Upload | None


class Entity(Input):
    id: UUID
    end_user: Owner = NOBODY
    name: Name
    aliases: list[Name]
    keys: Annotated[list[Note], Field(min_length=1)]
    type: EntityType
    stated_type: StatedType
    is_suspect: bool
    merged_into_id: UUID | None


class Merge(Input):
    id: UUID
    absorbed_id: UUID
    survivor_id: UUID
    status: MergeStatus
    made_by: Source
    created_at: Moment


class Edge(Input):
    named_source_id: UUID
    named_target_id: UUID
    source_name: Name
    target_name: Name
    source_type: StatedType
    target_type: StatedType
    relation_type: Note
    valid_at: Moment
    is_exclusive: bool
    by_curator: bool
    by_limited_writer: bool


class _Versioned(Input):
    content: AnyText
    value: Json
    tier: Tier
    status: StoredStatus
    tags: StoredTags
    metadata: JsonObject
    confidence: Fraction
    expires_at: Moment | None
    ended_at: Moment | None
    awaits_review: bool
    rejection_reason: Note
    written_by: Source = ""
    successor_id: UUID | None = None
    is_pinned: bool = False
    project: ProjectOrTeamWide = TEAM_WIDE
    paths: Patterns = []


class Revision(_Versioned):
    number: Count
    action: Action
    actor: Source
    token: Prefix
    agent_id: OptionalName
    run_id: OptionalName
    created_at: Moment
    restores: Count | None = None
    asked_at: Moment | None = None
    run_since: Count | None = None
    agent_since: Count | None = None
    token_since: Count | None = None
    #: Version 1 lacks these four, and each is then its memory's.
    source: Source = ""
    kind: Kind | None = None
    occurred_at: Moment | None = None
    supersedes_id: UUID | None = None


class Flag(Input):
    flagged_by: Source
    end_user: Owner = NOBODY
    fault: Fault
    comment: Note
    run_id: OptionalName
    created_at: Moment
    raised_at_revision: Count = 0
    settled_at_revision: Count | None = None


class Memory(_Versioned):
    id: UUID
    end_user: Owner = NOBODY
    kind: Kind
    heading: AnyText
    agent_id: OptionalName
    source: Source
    author: OptionalName
    thread: OptionalName
    role: OptionalName
    key: OptionalName
    workflow_id: OptionalName
    run_id: OptionalName
    skill: OptionalName
    document_id: UUID | None
    proposed_by: Source
    supersedes_id: UUID | None
    revision: Count
    access_count: Annotated[int, Field(ge=0, lt=2**63)]
    last_accessed_at: Moment | None
    occurred_at: Moment
    invalid_at: Moment | None
    created_at: Moment
    updated_at: Moment
    revisions: list[Revision]
    edge: Edge | None
    flags: list[Flag] = []
    #: The messages that it was learned from.
    evidence: list[UUID] = []

    @model_validator(mode="after")
    def _whole(self) -> Self:
        _numbered([*(each.number for each in self.revisions), self.revision + 1])
        for each in self.revisions:
            if (each.restores or 0) >= each.number:
                raise ValueError("A revision can restore only an earlier one.")
            if max(each.run_since or 0, each.agent_since or 0, each.token_since or 0) >= each.number:
                raise ValueError("A series of changes can begin only at an earlier revision.")
        if self.key and self.value is None:
            raise ValueError("It has a key but no value.")
        if (self.kind == RELATION and not self.edge) or (self.kind == CHUNK) != bool(self.document_id):
            raise ValueError("A relation needs its edge, and a chunk its document.")
        return self


class Check(Conditions):
    """Without its results, since it runs again once it is imported."""

    id: UUID
    end_user: Owner
    tags: StoredTags | None
    is_reviewed_only: bool
    project: ProjectOrTeamWide
    asked_by: Source
    agent_id: OptionalName
    task: Text
    options: JsonObject
    saved_by: Source
    created_at: Moment

    @model_validator(mode="after")
    def _is_a_request(self) -> Self:
        if unknown := self.options.keys() - (ContextRequest.model_fields.keys() - {"task", "agent_id"}):
            raise ValueError(f"Its options have the unknown field {min(unknown)[:50]!r}.")
        ContextRequest(task=self.task, **self.options)
        return self


class Activity(Input):
    """A run, a receipt, a flag or the like, in an end user's export. It is there to be read, not imported."""

    sort: Name
    fields: dict[str, Any]


#: By the name that a line gives under "record", in the order that they are written.
RECORDS: dict[str, type[Input]] = {
    "agent": Agent,
    "feedback": Feedback,
    "document": Document,
    "entity": Entity,
    "merge": Merge,
    "memory": Memory,
    "check": Check,
    "activity": Activity,
}
