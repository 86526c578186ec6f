import uuid
from datetime import datetime

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q
from django.utils import timezone

from apps.core.end_users import end_user_field
from apps.core.ids import new_id
from apps.core.work import Work
from apps.memories.models import Memory
from apps.teams.models import Team


class EntityType(models.TextChoices):
    COMPANY = "company"
    PERSON = "person"
    PRODUCT = "product"
    TECHNOLOGY = "technology"
    CONCEPT = "concept"
    EVENT = "event"
    LOCATION = "location"
    ORGANISATION = "organisation"
    DOCUMENT = "document"
    METRIC = "metric"
    OTHER = "other"


class Spelling(models.Func):
    """A name's key without accents, spaces, hyphens or apostrophes. Names of one spelling may well be one entity."""

    template = (
        "translate(regexp_replace(normalize(%(expressions)s, NFKD),"
        " '[\\u0300-\\u036f\\s''`\\u2018\\u2019\\u02bc-]', '', 'g'), 'øłđ', 'old')"
    )
    output_field = models.TextField()


class Entity(Work):
    """Something that facts are about. It is also a row of `Work`: a language model looks at each new entity once."""

    # Random, unlike other ids. Tag scopes share entities, and a time in the id would reveal another scope's earlier
    # facts.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    team = models.ForeignKey(Team, models.CASCADE, related_name="entities", db_index=False)
    end_user = end_user_field()
    name = models.TextField()
    aliases = ArrayField(models.TextField(), default=list, blank=True)
    keys = ArrayField(models.TextField(), help_text="Its names as the rules fold them, the first one first.")
    type = models.CharField(max_length=12, choices=EntityType, default=EntityType.OTHER)
    stated_type = models.CharField(max_length=12, blank=True, help_text="Its type, if a writer or a curator gave it.")
    is_suspect = models.BooleanField(default=False, help_text="The language model took its name for garbage.")
    merged_into = models.ForeignKey("self", models.DO_NOTHING, null=True, blank=True, related_name="absorbed")

    class Meta:
        verbose_name_plural = "entities"
        constraints = [
            models.UniqueConstraint("team", "end_user", "keys__0", "stated_type", name="one_entity_per_name_and_type"),
            models.CheckConstraint(condition=Q(type__in=EntityType.values), name="entity_type_is_known"),
        ]
        indexes = [
            models.Index(fields=["team", "end_user", "name"], name="entities_by_name"),
            models.Index("team", Spelling("keys__0"), name="entities_by_spelling"),
            GinIndex(fields=["keys"], name="entities_by_key", fastupdate=False),
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="entities_to_tidy"),
        ]

    def __str__(self) -> str:
        return self.name


class Edge(models.Model):
    """A fact. Its memory holds its text, and decides who sees it and how far it is trusted."""

    memory = models.OneToOneField(Memory, models.DO_NOTHING, primary_key=True, related_name="+")
    source = models.ForeignKey(Entity, models.DO_NOTHING, related_name="outgoing", db_index=False)
    target = models.ForeignKey(Entity, models.DO_NOTHING, related_name="incoming", db_index=False)
    relation_type = models.TextField(blank=True)
    valid_at = models.DateTimeField()
    is_exclusive = models.BooleanField(default=False)
    by_curator = models.BooleanField(default=False)
    by_limited_writer = models.BooleanField(default=False)

    # The names and types as the writer gave them. An unmerge restores these, and a caller limited to tags sees only
    # these.
    named_source = models.ForeignKey(Entity, models.DO_NOTHING, related_name="named_outgoing")
    named_target = models.ForeignKey(Entity, models.DO_NOTHING, related_name="named_incoming")
    source_name = models.TextField()
    target_name = models.TextField()
    source_type = models.CharField(max_length=12, blank=True)
    target_type = models.CharField(max_length=12, blank=True)

    class Meta:
        db_table = "kg_edges"
        indexes = [
            models.Index(fields=["source", "valid_at"], name="edges_by_source"),
            models.Index(fields=["target", "valid_at"], name="edges_by_target"),
            models.Index(fields=["source", "relation_type"], condition=Q(is_exclusive=True), name="exclusive_edges"),
        ]

    def __str__(self) -> str:
        return f"Fact {self.pk}"

    @property
    def heading(self) -> str:
        """The heading of the fact's memory, which search and context use beside its text."""
        return " ".join(filter(None, [self.source_name, self.relation_type.replace("_", " "), self.target_name]))

    @property
    def invalid_at(self) -> datetime | None:
        return self.memory.invalid_at


class MergeStatus(models.TextChoices):
    SUGGESTED = "suggested"
    DISMISSED = "dismissed"
    MERGED = "merged"
    UNDONE = "undone"


class Merge(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    absorbed = models.ForeignKey(Entity, models.CASCADE, related_name="+")
    survivor = models.ForeignKey(Entity, models.CASCADE, related_name="+")
    status = models.CharField(max_length=10, choices=MergeStatus)
    made_by = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.absorbed} into {self.survivor}"
