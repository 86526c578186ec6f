"""Everything here is derived from memories' text and refers to a memory only by its id."""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models.functions import Random
from pgvector.django import HalfVectorField

from apps.providers.embedders import get_embedder
from apps.providers.embedding import Embedder
from apps.providers.recipes import Recipe
from apps.teams.models import Team


class TermList(models.Model):
    """A memory's terms. Each is a hash of the team and the word, so the index holds no text."""

    memory_id = models.UUIDField(primary_key=True)
    team = models.ForeignKey(
        Team, models.CASCADE, null=True, related_name="+", db_index=False, help_text="Unset for an end user's memory."
    )
    terms = ArrayField(models.BigIntegerField())
    counts = ArrayField(models.IntegerField())
    length = models.IntegerField()
    code_count = models.IntegerField(db_default=0, help_text="How many of the last terms are other forms of a code.")
    holds_question = models.BooleanField()
    ends_in_question = models.BooleanField()
    sets_a_rule = models.BooleanField(db_default=False, help_text="It is worded as a rule or a preference.")
    is_personal = models.BooleanField(db_default=False, help_text="It speaks in the first person.")
    tells_of_change = models.BooleanField(db_default=False, help_text="It has a word such as 'now' or 'moved'.")
    digest = models.BigIntegerField(
        db_default=Random() * 2**62,  # What a process of an older version writes during an upgrade is no copy.
        help_text="Equal for texts that differ only in case and spacing.",
    )
    project_key = models.BigIntegerField(db_default=0, help_text="Its partition; 0 for what is team-wide.")

    class Meta:
        indexes = [
            models.Index(fields=["team", "project_key"], include=["length"], name="term_lists_by_partition"),
            models.Index(fields=["team", "memory_id"], condition=models.Q(sets_a_rule=True), name="rules_by_team"),
            # The inverted index. With `fastupdate`, every search would also scan a list of recent writes.
            GinIndex(
                models.Func("team", "project_key", "terms", function="posting_keys"), name="postings", fastupdate=False
            ),
        ]

    def __str__(self) -> str:
        return f"Terms of {self.memory_id}"


class KeywordJob(models.Model):
    """A memory whose terms were read by an older version. A migration adds these, and a worker reads the text again."""

    memory_id = models.UUIDField(primary_key=True)

    def __str__(self) -> str:
        return f"Read the terms of {self.memory_id}"


class Corpus(models.Model):
    """A large partition's size when it was last counted. Small ones are counted by each search."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    project_key = models.BigIntegerField()
    size = models.IntegerField()
    average_length = models.FloatField()

    class Meta:
        verbose_name_plural = "corpora"
        constraints = [models.UniqueConstraint(fields=["team", "project_key"], name="one_corpus_per_partition")]

    def __str__(self) -> str:
        return f"Corpus of {self.team_id}"


class CommonTerm(models.Model):
    """How many memories held a term when the corpus was last counted. Rare terms are counted by each search."""

    term = models.BigIntegerField(primary_key=True)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    frequency = models.IntegerField()

    def __str__(self) -> str:
        return str(self.term)


class Space(models.Model):
    """One team's vectors from one model, used one way. A search reads one space, so it never mixes them."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="spaces", db_index=False)
    model = models.TextField()
    recipe = models.JSONField(default=dict, blank=True, help_text="Its pooling, prefixes and window, where not plain.")
    dimensions = models.IntegerField(null=True, help_text="Known once the model has answered.")
    is_active = models.BooleanField(default=False)
    needs_tuning = models.BooleanField(default=False, help_text="It has grown since its indexes were looked at.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["team", "model", "recipe"], name="one_space_per_recipe"),
            models.UniqueConstraint(fields=["team"], condition=models.Q(is_active=True), name="one_active_space"),
        ]

    def __str__(self) -> str:
        return self.model

    @property
    def embedder(self) -> Embedder:
        return get_embedder(self.model, Recipe(**self.recipe))


class Embedding(models.Model):
    """One window of a memory."""

    pk = models.CompositePrimaryKey("memory_id", "space", "position")
    memory_id = models.UUIDField()
    space = models.ForeignKey(Space, models.CASCADE, related_name="embeddings", db_index=False)
    position = models.IntegerField()
    vector = HalfVectorField()
    token_signs = models.BinaryField(help_text="One bit for each dimension of each meaningful token.")
    token_starts = models.BinaryField(db_default=b"", help_text="Where each of those begins in the text, if known.")
    is_private = models.BooleanField(db_default=False, help_text="It is of an end user's memory.")
    project_key = models.BigIntegerField(db_default=0, help_text="Its partition; 0 for what is team-wide.")

    class Meta:
        indexes = [models.Index(fields=["space", "is_private", "project_key"], name="embeddings_by_partition")]

    def __str__(self) -> str:
        return f"Window {self.position} of {self.memory_id}"


class EmbeddingJob(models.Model):
    """A memory that is waiting for its vectors. The row goes when they are saved."""

    memory_id = models.UUIDField()
    space = models.ForeignKey(Space, models.CASCADE, related_name="jobs", db_index=False)
    is_bulk = models.BooleanField(default=False, help_text="It waits for single writes.")
    size = models.IntegerField(db_default=0, help_text="The characters of its text.")
    queued_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True, help_text="Also the end of a worker's lease. Unset once it has failed.")
    claim = models.UUIDField(null=True, help_text="Names the worker's batch. An edit clears it.")
    attempts = models.IntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["memory_id", "space"], name="one_job_per_memory")]
        indexes = [models.Index(fields=["space", "is_bulk", "due_at"], name="jobs_in_turn")]

    def __str__(self) -> str:
        return f"Embed {self.memory_id}"
