from collections.abc import Iterator
from itertools import count
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from apps.core import limits
from apps.core.actor import Actor
from apps.core.end_users import end_user_field
from apps.core.ids import digest_of, new_id
from apps.core.projects import digest_suffix, project_field
from apps.core.work import Work
from apps.index.models import EmbeddingJob
from apps.memories.models import STAGED, Memory, Status, Tier
from apps.teams.models import Team, Writer

_PROGRESS_ONCE_READ = 0.1
_PIECE_BYTES = 4 * 2**20


class DocumentState(models.TextChoices):
    PENDING = "pending"
    READY = "ready"
    FAILED = "failed"


class Document(models.Model):
    """A named file whose current version is a set of chunks."""

    id = models.UUIDField(primary_key=True, default=new_id)
    team = models.ForeignKey(Team, models.PROTECT, related_name="documents", db_index=False)
    end_user = end_user_field()
    project = project_field()
    name = models.CharField(max_length=limits.SOURCE_CHARACTERS)
    source = models.CharField(max_length=limits.SOURCE_CHARACTERS)
    tags = ArrayField(models.TextField(), default=list, blank=True)
    tier = models.CharField(max_length=10, choices=Tier, default=Tier.PROPOSED)
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    proposed_by = models.TextField()
    identity = models.UUIDField(unique=True, editable=False, help_text="A digest of its team, name and tags.")
    digest = models.UUIDField(null=True, editable=False, help_text="Of the upload that its chunks are all of.")
    chunk_count = models.PositiveIntegerField(default=0)
    warnings = ArrayField(models.TextField(), default=list, blank=True)
    synced_origin = models.TextField(
        blank=True, db_default="", default="", help_text="The repository whose sync added it."
    )
    synced_folder = models.TextField(blank=True, db_default="", default="", help_text="The folder whose sync added it.")
    pinned_sections = models.JSONField(
        default=list, db_default=[], blank=True, help_text="Each is a list of headings. An empty one is all of it."
    )
    occurred_at = models.DateTimeField(null=True, blank=True, help_text="Its file's date, where one was given.")
    revision = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    #: How many staged chunks wait for a vector, where a list has counted them already.
    unembedded: int | None = None

    class Meta:
        indexes = [
            models.Index(fields=["team", "name"], name="documents_by_name"),
            models.Index(fields=["team", "end_user", "created_at"], name="documents_by_time"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.identity = digest_of(self.team_id, self.name, self.tags, *digest_suffix(self.end_user, self.project))
        super().save(*args, **kwargs)

    @staticmethod
    def reviewed_or_by(name: str) -> models.Q:
        return ~models.Q(tier=Tier.PROPOSED) | models.Q(proposed_by=name)

    def save_revision(self) -> None:
        self.revision += 1
        self.updated_at = timezone.now()
        self.save()

    @property
    def is_curated(self) -> bool:
        return self.tier != Tier.PROPOSED

    @property
    def waiting_upload(self) -> "Upload | None":
        return getattr(self, "upload", None)

    @property
    def state(self) -> DocumentState:
        if self.waiting_upload is None:
            return DocumentState.READY
        return DocumentState.PENDING if self.waiting_upload.due_at else DocumentState.FAILED

    @property
    def is_pinned_whole(self) -> bool:
        return [] in self.pinned_sections

    @property
    def error(self) -> str:
        return self.waiting_upload.error if self.waiting_upload else ""

    @property
    def progress(self) -> float:
        upload = self.waiting_upload
        if upload is None or not upload.staged_count:
            return float(upload is None)
        waiting = upload.embedding_jobs().count() if self.unembedded is None else self.unembedded
        return _PROGRESS_ONCE_READ + (1 - _PROGRESS_ONCE_READ) * max(0, 1 - waiting / upload.staged_count)

    def chunks(self) -> models.QuerySet[Memory]:
        return Memory.objects.filter(document_id=self.pk).exclude(status=STAGED)


class Upload(Work, Writer):
    """A document's next version, until its chunks have taken the place of the last."""

    id = models.UUIDField(primary_key=True, default=new_id)
    document = models.OneToOneField(Document, models.CASCADE, related_name="upload")
    data = models.BinaryField()
    digest = models.UUIDField()
    source = models.CharField(max_length=limits.SOURCE_CHARACTERS)
    tier = models.CharField(max_length=10, choices=Tier)
    run_id = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    occurred_at = models.DateTimeField(null=True, blank=True)
    chunk_size = models.PositiveIntegerField()
    staged_count = models.PositiveIntegerField(default=0, help_text="Chunks that are stored but not yet shown.")
    warnings = ArrayField(models.TextField(), default=list, blank=True)

    def __str__(self) -> str:
        return f"Upload of {self.document_id}"

    @property
    def writer(self) -> Actor:
        return self.writer_for(self.document)

    def data_in_pieces(self) -> Iterator[bytes]:
        """Read the file piece by piece, since reading it whole takes the driver several times its size in memory."""
        for start in count(1, _PIECE_BYTES):
            piece = models.Func("data", start, _PIECE_BYTES, function="substr", output_field=models.BinaryField())
            if not (data := Upload.objects.filter(pk=self.pk).values_list(piece, flat=True).first()):
                return
            yield data

    def staged_chunks(self) -> models.QuerySet[Memory]:
        return Memory.objects.filter(document_id=self.document_id, status=STAGED)

    def embedding_jobs(self) -> models.QuerySet[EmbeddingJob]:
        return EmbeddingJob.objects.filter(memory_id__in=self.staged_chunks().values("pk"), space__is_active=True)
