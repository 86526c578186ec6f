from collections.abc import Sequence
from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q
from django.db.models.functions import Cast, Right
from django.utils import timezone
from django.utils.functional import cached_property

from apps.core import limits
from apps.core.end_users import NOBODY, end_user_field
from apps.core.ids import REF_DIGITS, new_id, ref_of
from apps.core.prefetching import prefetched
from apps.core.projects import project_field
from apps.core.work import Work
from apps.index.models import EmbeddingJob
from apps.memories.fields import SCREENED
from apps.memories.memory_types import (
    FAILURE_EXTRACTOR,
    WAITS_FOR_REVIEW,
    MemoryType,
    MemoryTypes,
    type_of,
)
from apps.memories.stats.importance import RANK_IF_UNUSED, importance_of
from apps.teams.models import Team, Writer

#: The status of a document's chunk that waits for the rest of its version. No caller ever sees one.
STAGED = "staged"


class Tier(models.TextChoices):
    PROPOSED = "proposed"
    CANONICAL = "canonical"
    FACTS = "facts"
    DECISIONS = "decisions"
    FAILURES = "failures"


CURATED_TIERS = [tier.value for tier in Tier if tier != Tier.PROPOSED]
REVIEWED = Q(tier__in=CURATED_TIERS, awaits_review=False)
FLAGGED = ~Q(flagged_as="")
_IS_NEW_TO_CURATORS = Q((Q(tier=Tier.PROPOSED.value) & WAITS_FOR_REVIEW) | Q(awaits_review=True), end_user=NOBODY)
NEEDS_REVIEW = _IS_NEW_TO_CURATORS | FLAGGED
HAS_METADATA = ~Q(metadata={})
HAS_PATHS = ~Q(paths=[])
#: `Memory.ref` in SQL.
REF = Right(Cast("id", models.TextField()), REF_DIGITS)


class Status(models.TextChoices):
    ACTIVE = "active"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"
    #: Never stored: it is an active memory past its `expires_at`.
    EXPIRED = "expired"


#: The reason of the rejections that a revert makes. Such a rejection is no verdict on what the memory says.
REVERTED = "Reverted with its writer's other changes."
WAS_REVERTED = Q(status=Status.REJECTED, rejection_reason=REVERTED)
REJECTED_BY_A_CURATOR = Q(status=Status.REJECTED) & ~Q(rejection_reason=REVERTED)


class IndexState(models.TextChoices):
    PENDING = "pending"
    READY = "ready"
    FAILED = "failed"


class KeyScope(models.TextChoices):
    WORKSPACE = "workspace"
    WORKFLOW = "workflow"


class Fault(models.TextChoices):
    WRONG = "wrong"
    OUTDATED = "outdated"


class Action(models.TextChoices):
    CREATED = "created"
    EDITED = "edited"
    REPEATED = "repeated"
    PROMOTED = "promoted"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"
    ENDED = "ended"
    FLAGGED = "flagged"
    KEPT = "kept"
    RESTORED = "restored"


class Versioned(models.Model):
    """The part of a memory that can change, and that each revision keeps."""

    content = models.TextField()
    value = models.JSONField(null=True, blank=True, help_text="A keyed memory's value, which its content spells out.")
    tier = models.CharField(max_length=10, choices=Tier, default=Tier.PROPOSED)
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    tags = ArrayField(models.TextField(), default=list, blank=True)
    metadata = models.JSONField(default=dict, blank=True)
    confidence = models.FloatField()
    expires_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True, help_text="When someone said that this fact ended.")
    awaits_review = models.BooleanField(default=False, help_text="A lesson that no curator has acknowledged.")
    rejection_reason = models.TextField(blank=True)
    kind = models.CharField(max_length=50)
    source = models.CharField(max_length=limits.SOURCE_CHARACTERS, blank=True)
    occurred_at = models.DateTimeField()
    written_by = models.TextField(blank=True, help_text="Who last changed its text. Blank if nobody has.")
    successor_id = models.UUIDField(null=True, blank=True, help_text="The memory that superseded it.")
    is_pinned = models.BooleanField(default=False, db_default=False, help_text="It is in every context.")
    project = project_field()
    paths = ArrayField(
        models.TextField(),
        default=list,
        db_default=[],
        blank=True,
        help_text="It is told to tasks that touch such files.",
    )

    class Meta:
        abstract = True


#: `supersedes` is a foreign key on a memory, and a plain id on a revision, which outlives what it names.
VERSIONED = [*(field.attname for field in Versioned._meta.fields), "supersedes_id"]


class Memory(Versioned):
    """Anything that can be searched for."""

    id = models.UUIDField(primary_key=True, default=new_id)
    team = models.ForeignKey(Team, models.PROTECT, related_name="memories", db_index=False)
    end_user = end_user_field()
    heading = models.TextField(blank=True, help_text="What it stands under, which is searched with its content.")
    agent_id = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True, help_text="The agent's name.")
    author = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    thread = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    role = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True, help_text="A message's role.")
    key = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    workflow_id = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True, help_text="Blank for the workspace.")
    run_id = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    skill = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True, help_text="The skill that a lesson is of.")
    document_id = models.UUIDField(null=True, blank=True, help_text="The document that it is a chunk of.")
    proposed_by = models.TextField(help_text="The actor that wrote it, and owns it.")
    supersedes = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+", db_index=False)
    fingerprint = models.UUIDField(null=True, editable=False, help_text="Equal for repeats. Unset if it has none.")
    revision = models.PositiveIntegerField(default=1)
    access_count = models.PositiveBigIntegerField(default=0)
    last_accessed_at = models.DateTimeField(null=True, blank=True)
    flagged_as = models.CharField(
        max_length=10, choices=Fault, blank=True, default="", db_default="", help_text="By its latest open flag."
    )
    has_secret = models.BooleanField(default=False, db_default=False, help_text="It seems to hold a credential.")
    is_used = models.BooleanField(db_default=False, default=False, editable=False, help_text="Once it was accessed.")
    invalid_at = models.DateTimeField(null=True, blank=True, help_text="When this fact ended, for whatever reason.")
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()

    #: The revision that a change's caller had read, where flags have been raised since. `require_seen` sets it.
    seen_revision: int | None = None

    class Meta:
        verbose_name_plural = "memories"
        constraints = [
            # The condition keeps Postgres from treating the column as a key, whose update would block the insert of a
            # receipt.
            models.UniqueConstraint(
                fields=["fingerprint"], condition=Q(fingerprint__isnull=False), name="one_per_fingerprint"
            ),
            models.UniqueConstraint(
                fields=["team", "end_user", "workflow_id", "key"], condition=~Q(key=""), name="one_per_key"
            ),
            models.CheckConstraint(condition=Q(key="") | Q(value__isnull=False), name="a_key_has_a_value"),
            models.CheckConstraint(condition=Q(confidence__range=(0, 1)), name="confidence_is_a_fraction"),
            models.CheckConstraint(condition=Q(tier__in=Tier.values), name="tier_is_known"),
            models.CheckConstraint(
                condition=Q(status__in=[Status.ACTIVE, Status.REJECTED, Status.SUPERSEDED, STAGED]),
                name="status_is_known",
            ),
        ]
        indexes = [
            models.Index(fields=["team", "end_user", "occurred_at", "id"], name="memories_by_end_user"),
            models.Index(fields=["team", "end_user", "kind"], name="memories_by_kind"),
            models.Index(fields=["team", "project"], name="memories_by_project"),
            models.Index(fields=["team", "project"], condition=HAS_PATHS, name="rules_for_paths"),
            models.Index(REF, name="memories_by_ref"),
            models.Index(fields=["team", "tier"], name="memories_by_tier"),
            models.Index(fields=["team", "agent_id", "occurred_at"], name="memories_by_agent"),
            models.Index(fields=["team", "source"], name="memories_by_source"),
            models.Index(
                fields=["team", "thread", "end_user", "occurred_at", "id"],
                condition=~Q(thread=""),
                name="memories_by_thread",
            ),
            models.Index(fields=["supersedes"], condition=Q(supersedes__isnull=False), name="memories_by_superseded"),
            models.Index(
                fields=["document_id", "occurred_at"],
                condition=Q(document_id__isnull=False),
                name="memories_by_document",
            ),
            models.Index(fields=["team", "run_id"], condition=~Q(run_id=""), name="memories_by_run"),
            models.Index(
                fields=["team", "expires_at"], condition=Q(expires_at__isnull=False), name="memories_by_expiry"
            ),
            models.Index(
                fields=["team", "occurred_at"], condition=Q(proposed_by=FAILURE_EXTRACTOR), name="lessons_by_time"
            ),
            models.Index(
                fields=["team", "occurred_at", "id"], condition=NEEDS_REVIEW & Q(status="active"), name="review_queue"
            ),
            models.Index("team", "end_user", "is_used", RANK_IF_UNUSED, "id", name="memories_by_importance"),
            models.Index(fields=["team"], condition=Q(is_pinned=True), name="pinned_memories"),
            models.Index(fields=["team"], condition=FLAGGED, name="flagged_memories"),
            models.Index(fields=["team"], condition=Q(has_secret=True), name="memories_with_secrets"),
            GinIndex(fields=["tags"], name="memories_by_tag", fastupdate=False),
            GinIndex(
                fields=["metadata"],
                opclasses=["jsonb_path_ops"],
                condition=HAS_METADATA,
                name="memories_by_metadata",
                fastupdate=False,
            ),
        ]

    def __str__(self) -> str:
        return f"Memory {self.pk}"

    @staticmethod
    def reviewed_or_by(name: str) -> Q:
        return REVIEWED | Q(written_by=name) | Q(written_by="", proposed_by=name)

    @property
    def ref(self) -> str:
        return ref_of(self.pk)

    @property
    def text_fields(self) -> list[object]:
        """The values of all fields that a writer can fill freely, and that may therefore hold a secret."""
        return [getattr(self, name) for name in SCREENED]

    @property
    def type(self) -> MemoryType:
        return type_of(self.kind, self.key, self.proposed_by, self.end_user)

    @property
    def writer(self) -> str:
        """Who wrote the present text. That need not be the memory's owner, `proposed_by`."""
        return self.written_by or self.proposed_by

    @property
    def is_curated(self) -> bool:
        return self.tier != Tier.PROPOSED

    @property
    def is_in_force(self) -> bool:
        return self.is_curated and self.status == Status.ACTIVE

    @property
    def was_reverted(self) -> bool:
        return self.status == Status.REJECTED and self.rejection_reason == REVERTED

    @property
    def is_reviewed(self) -> bool:
        return self.is_curated and not self.awaits_review

    @property
    def needs_review(self) -> bool:
        """Whether it stands in the review queue."""
        is_proposal = not self.is_curated and self.type.waits_for_review
        is_new = not self.end_user and (is_proposal or self.awaits_review)
        return self.current_status == Status.ACTIVE and (is_new or bool(self.flagged_as))

    def outlasts(self, other: "Memory") -> bool:
        return other.expires_at is not None and (self.expires_at is None or self.expires_at > other.expires_at)

    @cached_property
    def successor(self) -> "Memory | None":
        """None also where the memory that superseded this one has been deleted."""
        return Memory.objects.filter(pk=self.successor_id).first() if self.successor_id else None

    @property
    def importance(self) -> float:
        idle = timezone.now() - max(self.updated_at, self.last_accessed_at or self.updated_at)
        return importance_of(self.confidence, self.access_count, idle)

    @property
    def current_status(self) -> Status:
        has_expired = self.status == Status.ACTIVE and self.expires_at and self.expires_at <= timezone.now()
        return Status.EXPIRED if has_expired else Status(self.status)

    @property
    def key_scope(self) -> KeyScope | None:
        if not self.key:
            return None
        return KeyScope.WORKFLOW if self.workflow_id else KeyScope.WORKSPACE

    @property
    def place(self) -> str:
        """Where a chunk stands in its document."""
        match self.metadata if self.type == MemoryTypes.CHUNK else None:
            case {"pages": [first, last]}:
                return f"pages {first}-{last}"
            case {"page": page}:
                return f"page {page}"
            case {"slide": slide}:
                return f"slide {slide}"
            case {"rows": [first, last], **others}:
                rows = f"row {first}" if first == last else f"rows {first}-{last}"
                return f"sheet {others['sheet']}, {rows}" if "sheet" in others else rows
            case {"headings": list(headings)}:
                return " > ".join(map(str, headings))
        return ""

    @property
    def searchable_text(self) -> str:
        return f"{self.heading}\n{self.content}" if self.heading else self.content

    @property
    def index_state(self) -> IndexState:
        job = self._embedding_job()
        if job is None:
            return IndexState.READY
        return IndexState.PENDING if job.due_at else IndexState.FAILED

    @property
    def index_error(self) -> str:
        job = self._embedding_job()
        return job.error if job else ""

    def _embedding_job(self) -> EmbeddingJob | None:
        return prefetched(self, "embedding jobs", _embedding_jobs).get(self.pk)


def _embedding_jobs(memories: Sequence[Memory]) -> dict[UUID, EmbeddingJob]:
    jobs = EmbeddingJob.objects.filter(memory_id__in=[memory.pk for memory in memories])
    return {job.memory_id: job for job in jobs.order_by("due_at")}  # A failed job sorts last.


class Revision(Versioned):
    """A memory as one change left it."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    action = models.CharField(max_length=12, choices=Action)
    restores = models.PositiveIntegerField(null=True, blank=True, help_text="The revision that it went back to.")
    supersedes_id = models.UUIDField(null=True, blank=True)
    actor = models.TextField()
    token = models.CharField(max_length=12, blank=True)
    agent_id = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    run_id = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    created_at = models.DateTimeField()
    asked_at = models.DateTimeField(null=True, blank=True, help_text="Set where a worker made it, for earlier work.")
    # Where an unbroken series of changes by one run, agent or token began. Unset where it begins with this one.
    run_since = models.PositiveIntegerField(null=True, blank=True)
    agent_since = models.PositiveIntegerField(null=True, blank=True)
    token_since = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["memory", "number"], name="one_revision_per_number")]
        indexes = [
            models.Index(fields=["run_id"], condition=~Q(run_id=""), name="revisions_by_run"),
            models.Index(fields=["agent_id", "created_at"], condition=~Q(agent_id=""), name="revisions_by_agent"),
            models.Index(fields=["token", "created_at"], name="revisions_by_token"),
        ]

    def __str__(self) -> str:
        return f"Revision {self.number} of {self.memory_id}"

    @staticmethod
    def reviewed_or_by(name: str) -> Q:
        return REVIEWED | Q(written_by=name) | Q(written_by="", memory__proposed_by=name)


class Flag(models.Model):
    """One writer's request that a curator look at a memory again."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="flags")
    flagged_by = models.TextField()
    end_user = end_user_field("Whom its writer served, where the memory is the team's. It is erased with them.")
    fault = models.CharField(max_length=10, choices=Fault)
    comment = models.TextField(blank=True)
    run_id = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    raised_at_revision = models.PositiveIntegerField(default=0, db_default=0)
    settled_at_revision = models.PositiveIntegerField(null=True, blank=True, help_text="The curator's answer to it.")
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["end_user"], condition=~Q(end_user=""), name="flags_by_end_user")]

    def __str__(self) -> str:
        return f"{self.flagged_by}: {self.fault}"


class Citation(models.Model):
    """That a memory was learned from a message. It holds none of the message's text."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="citations", db_index=False)
    message = models.ForeignKey(Memory, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["memory", "message"], name="one_citation_per_message")]

    def __str__(self) -> str:
        return f"{self.memory_id} cites {self.message_id}"


class Verdict(models.TextChoices):
    SAME = "same"
    REPLACES = "replaces"
    BESIDE = "beside"


class Judgement(Work, Writer):
    """A language model's opinion of how a proposal stands to the memory that is most like it."""

    memory = models.OneToOneField(Memory, models.CASCADE, primary_key=True, related_name="judgement")
    other = models.ForeignKey(Memory, models.CASCADE, null=True, blank=True, related_name="+")
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="proposals_to_judge")]

    def __str__(self) -> str:
        return f"Judgement of {self.memory_id}"


class Census(models.Model):
    """Counts of a team's active memories. Only a large team's are stored."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    has_end_users = models.BooleanField(help_text="It counts what is private to end users too, and is for curators.")
    taken_at = models.DateTimeField()
    private = models.BigIntegerField(help_text="How many of the memories are end users'.")
    storage_bytes = models.BigIntegerField()
    by_tier = models.JSONField()
    by_kind = models.JSONField()
    by_agent = models.JSONField()
    by_tag = models.JSONField()
    by_day = models.JSONField(help_text="By their date, for the last month.")

    class Meta:
        verbose_name_plural = "censuses"
        constraints = [models.UniqueConstraint(fields=["team", "has_end_users"], name="one_census_per_scope")]

    def __str__(self) -> str:
        return f"Census of {self.team}"

    @property
    def total(self) -> int:
        return int(sum(self.by_tier.values()))
