"""Figures about the active memories that an actor can see. Each is computed only if it is asked for."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import BigIntegerField, Count, Exists, Func, OuterRef, QuerySet, Sum
from django.db.models.expressions import RawSQL

from apps.core.actor import Actor
from apps.core.paging import Page, Paging, paginate
from apps.index.models import Embedding, EmbeddingJob, Space, TermList
from apps.index.spaces import as_configured
from apps.memories.filters import visible, with_status
from apps.memories.models import Memory, Revision, Status
from apps.providers.embedders import configured_model

_BYTES_PER_POSTING = 6  # Its share of the inverted index.


@dataclass(frozen=True)
class ModelSwitch:
    from_model: str
    to_model: str
    progress: float


class Stats:
    def __init__(self, actor: Actor) -> None:
        self._visible = visible(actor).filter(actor.in_project())
        self._active = self._visible.filter(with_status(Status.ACTIVE))
        self._spaces = Space.objects.filter(team_id=actor.team_id)
        self._jobs = EmbeddingJob.objects.filter(space__in=self._spaces)

    @cached_property
    def total(self) -> int:
        return self._active.count()

    @cached_property
    def pending(self) -> int:
        return self._count_with(self._jobs.exclude(due_at=None))

    @cached_property
    def failed(self) -> int:
        return self._count_with(self._jobs.filter(due_at=None))

    def failures(self, paging: Paging) -> Page[Memory]:
        """The active memories that could not be embedded, latest first."""
        ids = self._jobs.filter(due_at=None).values("memory_id")
        return paginate(self._active.filter(pk__in=ids), paging, "-created_at")

    @property
    def delay(self) -> str:
        """Why the backlog is waiting, if it is."""
        return self._jobs.exclude(due_at=None).exclude(error="").values_list("error", flat=True).first() or ""

    @property
    def embedding_coverage(self) -> float:
        return self._share_without(self._jobs.filter(space__is_active=True))

    @property
    def embedder(self) -> str:
        return self._spaces.filter(is_active=True).values_list("model", flat=True).first() or configured_model()

    @property
    def model_switch(self) -> ModelSwitch | None:
        filling = self._spaces.filter(is_active=False, **as_configured()).first()
        if filling is None:
            return None
        return ModelSwitch(self.embedder, filling.model, self._share_without(filling.jobs.all()))

    @property
    def by_tier(self) -> dict[str, int]:
        return self._count_by("tier")

    @property
    def by_kind(self) -> dict[str, int]:
        return self._count_by("kind")

    @property
    def storage_bytes(self) -> int:
        """An estimate, over every status: rows, revisions, keywords and vectors."""
        ids = self._visible.values("pk")
        term_lists = TermList.objects.filter(memory_id__in=ids)
        postings = term_lists.aggregate(
            total=Sum(Func("terms", function="cardinality", output_field=BigIntegerField()))
        )
        row_bytes = (
            _bytes_of(self._visible)
            + _bytes_of(term_lists)
            + _bytes_of(Revision.objects.filter(memory__in=ids))
            + _bytes_of(Embedding.objects.filter(memory_id__in=ids))
        )
        return row_bytes + _BYTES_PER_POSTING * int(postings["total"] or 0)

    def _count_with(self, jobs: QuerySet[EmbeddingJob]) -> int:
        if not jobs.exists():  # The usual case, in which no memory need be read.
            return 0
        return self._active.filter(Exists(jobs.filter(memory_id=OuterRef("pk")))).count()

    def _share_without(self, jobs: QuerySet[EmbeddingJob]) -> float:
        waiting = self._count_with(jobs)
        return max(0.0, 1 - waiting / self.total) if waiting and self.total else 1.0

    def _count_by(self, column: str) -> dict[str, int]:
        return dict(self._active.values_list(column).annotate(count=Count("*")).order_by("-count", column))


def _bytes_of(rows: QuerySet[Memory] | QuerySet[Revision] | QuerySet[TermList] | QuerySet[Embedding]) -> int:
    row_size = RawSQL(f"pg_column_size({rows.model._meta.db_table}.*)", [], BigIntegerField())
    return int(rows.aggregate(total=Sum(row_size))["total"] or 0)
