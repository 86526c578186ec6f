from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q
from django.utils import timezone

from apps.context.conversation import continues, turns_that_count
from apps.context.inputs import ContextRequest
from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.end_users import end_user_field
from apps.core.ids import new_id
from apps.core.inputs import as_stored
from apps.core.projects import project_field
from apps.core.scope import Scope
from apps.core.work import Work
from apps.memories.memory_types import ASSISTANT_ROLES
from apps.memories.models import Memory
from apps.teams.models import Team

WAITS_FOR_A_GROUP = Q(is_unanswered=True, group=None)


class AskedTask(models.Model):
    """A request for context and the scope of whoever made it, so that it can be made again."""

    id = models.UUIDField(primary_key=True, default=new_id)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    end_user = end_user_field("Whom it was asked for. It is erased with them.")
    tags = ArrayField(models.TextField(), null=True, blank=True, help_text="The asker's limit. Unset for none.")
    is_reviewed_only = models.BooleanField(default=False)
    project = project_field("The project that the asker worked in.")
    asked_by = models.TextField()
    agent_id = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    task = models.TextField()
    options = models.JSONField(default=dict, blank=True, help_text="The request's other fields, where they were given.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @staticmethod
    def asker_fields(asker: Actor) -> dict[str, Any]:
        limit = {"tags": asker.scope.tag_limit, "is_reviewed_only": asker.scope.is_reviewed_only}
        return {**asker.scope.own, **limit, "project": asker.project, "asked_by": asker.name}

    @staticmethod
    def options_of(request: ContextRequest) -> dict[str, Any]:
        """Of the recent turns, only what a context reads."""
        options = request.model_dump(
            exclude={"task", "agent_id", "run_id", "recent", "already_told"}, exclude_defaults=True
        )
        turns = [turn.model_dump(include={"role", "content"}) for turn in turns_that_count(request.recent)]
        return options | ({"recent": turns} if turns else {})

    @staticmethod
    def reviewed_or_by(name: str) -> Q:
        return Q(asked_by=name)  # Nobody reviews a task.

    @property
    def asker(self) -> Actor:
        actor = Actor(Scope(self.team_id).for_end_user(self.end_user), Role.READER, self.asked_by)
        return actor.limited_to(self.tags).reviewed_only(self.is_reviewed_only).working_in(self.project)

    @property
    def request(self) -> ContextRequest:
        with as_stored():
            return ContextRequest(task=self.task, agent_id=self.agent_id or None, **self.options)


class QuestionGroup(models.Model):
    """Unanswered tasks that mean much the same. It holds no text: that is in its recalls."""

    id = models.UUIDField(primary_key=True, default=new_id)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    embedder = models.UUIDField(help_text="A digest of the model and its recipe. Others' vectors cannot be compared.")
    mean_vector = models.BinaryField()
    size = models.PositiveIntegerField(help_text="How many different questions the mean is of.")
    last_asked_at = models.DateTimeField()
    answer = models.ForeignKey(Memory, models.SET_NULL, null=True, blank=True, related_name="+")
    answered_at = models.DateTimeField(null=True, blank=True, help_text="Only questions since then still count.")
    is_dismissed = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["team", "last_asked_at"], name="question_groups_by_time")]

    def __str__(self) -> str:
        return f"Question group {self.pk}"

    @property
    def is_settled(self) -> bool:
        return self.is_dismissed or self.answered_at is not None


class Recall(AskedTask):
    """One call for context. It holds the ids of memories, and never their text."""

    run_id = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    told_ids = ArrayField(models.UUIDField(), blank=True)
    passed_over_ids = ArrayField(models.UUIDField(), blank=True)
    chances = ArrayField(models.FloatField(), blank=True, help_text="Of those told, and then of those passed over.")
    reasons = ArrayField(models.TextField(), blank=True, help_text="Each once, since most entries share one.")
    reason_numbers = ArrayField(models.SmallIntegerField(), blank=True, help_text="Places in `reasons`.")
    tokens = models.PositiveIntegerField()
    is_unanswered = models.BooleanField()
    group = models.ForeignKey(
        QuestionGroup, models.SET_NULL, null=True, blank=True, related_name="recalls", db_index=False
    )
    helped = models.BooleanField(null=True, blank=True)
    comment = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["team", "created_at"], name="recalls_by_time"),
            models.Index(fields=["team", "run_id"], condition=~Q(run_id=""), name="recalls_by_run"),
            models.Index(fields=["team", "end_user"], condition=~Q(end_user=""), name="recalls_by_end_user"),
            models.Index(fields=["group", "created_at"], condition=Q(group__isnull=False), name="recalls_by_group"),
            models.Index(fields=["team"], condition=WAITS_FOR_A_GROUP, name="recalls_to_group"),
            GinIndex(fields=["told_ids"], name="recalls_by_memory", fastupdate=False),
        ]

    def __str__(self) -> str:
        return f"Recall {self.pk}"

    @property
    def question(self) -> str:
        """The task. If it is a follow-up that says too little by itself, the earlier question goes before it."""
        turns = self.options.get("recent", []) if continues(self.task) else []
        earlier = [turn["content"] for turn in turns if turn["role"].lower() not in ASSISTANT_ROLES]
        return " ".join([*earlier[:1], self.task])

    @property
    def is_cut(self) -> bool:
        return len(self.task) >= limits.RECALLED_TASK_CHARACTERS


class Check(AskedTask, Work):
    """What a task must, or must not, be told. It is always due again, a day after it last ran at the latest."""

    must_hold = ArrayField(models.TextField(), default=list, blank=True)
    must_not_hold = ArrayField(models.TextField(), default=list, blank=True)
    must_be_silent = models.BooleanField(default=False)
    saved_by = models.TextField()
    ran_at = models.DateTimeField(null=True, blank=True)
    problems = ArrayField(models.TextField(), default=list, blank=True)
    told = models.JSONField(default=list, blank=True, help_text="Ids, revisions and reasons, without any text.")
    passed_at = models.DateTimeField(null=True, blank=True)
    told_when_passing = models.JSONField(default=list, blank=True)
    space_id = models.BigIntegerField(default=0, help_text="The vectors that it last ran on.")

    class Meta:
        indexes = [
            models.Index(fields=["team", "end_user"], name="checks_by_end_user"),
            models.Index(fields=["due_at"], name="checks_due"),
        ]

    def __str__(self) -> str:
        return f"Check {self.pk}"

    @property
    def passes(self) -> bool | None:
        return not self.problems if self.ran_at else None


class Report(models.Model):
    """What a period's recalls add up to, as ids and counts. Only a large team's are stored."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    days = models.PositiveIntegerField()
    taken_at = models.DateTimeField()
    by_day = models.JSONField()
    by_agent = models.JSONField()
    by_group = models.JSONField()
    by_concern = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "days"], name="one_report_per_period")]

    def __str__(self) -> str:
        return f"{self.days} days of {self.team}"


class Concern(models.TextChoices):
    """Why a memory needs a look."""

    UNHELPFUL = "unhelpful", "Told often in recalls that were rated as no help"
    FAILED_RUNS = "failed_runs", "Told often in runs that failed"
    DISAGREES = "disagrees", "Trusted memories that say nearly the same, with a different value"
    STALE = "stale", "Curated, long unchanged and still told often"
    NEVER_TOLD = "never_told", "Never told"


class Reassurance(models.Model):
    """That a curator has looked at a memory for one concern, and kept it."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="+", db_index=False)
    concern = models.CharField(max_length=20, choices=Concern)
    revision = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["memory", "concern"], name="one_reassurance_per_concern")]

    def __str__(self) -> str:
        return f"{self.memory_id} kept"
