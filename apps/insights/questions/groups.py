"""Reading, answering and dismissing groups of unanswered questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.context.explaining import Explanation, explain
from apps.context.recalling import preview_context
from apps.core.actor import Actor
from apps.core.database import array_literal, atomic_write, fetch
from apps.core.errors import NotFound
from apps.core.inputs import Id, Input, Tags, Text
from apps.core.paging import Page, Paging, paginate
from apps.core.prefetching import grouped
from apps.core.projects import TEAM_WIDE, ProjectOrTeamWide
from apps.core.text import fold_case
from apps.insights.models import WAITS_FOR_A_GROUP, QuestionGroup, Recall, Report
from apps.insights.recalls.reading import kept_recalls
from apps.insights.scoping import require_insights_reader
from apps.memories.inputs import NewMemory
from apps.memories.models import Memory, Tier
from apps.memories.writing.storing import Stored, store_memory

_RECALLS_SAMPLED = 30
_QUESTIONS_TRIED = 12
_LATEST_OF_EACH = f"""
    SELECT recall.id FROM unnest(%s::uuid[]) AS question_group(id), LATERAL (
        SELECT id FROM insights_recall WHERE group_id = question_group.id
        ORDER BY created_at DESC LIMIT {_RECALLS_SAMPLED}
    ) recall
"""


class GroupReference(Input):
    id: Id


class Answer(GroupReference):
    content: Text
    tags: Tags | None = None
    project: ProjectOrTeamWide = TEAM_WIDE
    #: The earlier answer, if this one is to take its place.
    supersedes: Id | None = None


class Dismissal(GroupReference):
    dismissed: bool = True


@dataclass(frozen=True)
class Questions:
    group: QuestionGroup
    #: Its latest recalls, latest first. There is at least one.
    recalls: list[Recall]

    @property
    def wordings(self) -> list[Recall]:
        """One recall for each wording, commonest first."""
        alike = grouped((fold_case(recall.question), recall) for recall in self.recalls).values()
        return [each[0] for each in sorted(alike, key=len, reverse=True)]

    @property
    def tags(self) -> list[str]:
        """Those that an answer needs, for every asker to be told it."""
        return sorted({tag for each in self.recalls for tag in each.options.get("tags") or each.tags or []})

    @property
    def projects(self) -> list[str]:
        return sorted({recall.project for recall in self.recalls} - {TEAM_WIDE})

    @property
    def project(self) -> str:
        """The one in which all of them were asked, if there is one."""
        projects = {recall.project for recall in self.recalls}
        return projects.pop() if len(projects) == 1 else TEAM_WIDE


def open_groups(actor: Actor, report: Report) -> list[tuple[QuestionGroup, int]]:
    """With how often each was asked, commonest first. What has been settled since the report is left out."""
    counts = {UUID(id): count for id, count in report.by_group}
    answered_since = Q(answered_at__gt=report.taken_at)
    groups = _groups(actor).filter(pk__in=counts, is_dismissed=False).exclude(answered_since).in_bulk()
    return [(groups[id], count) for id, count in counts.items() if id in groups]


def is_grouping(actor: Actor) -> bool:
    """Whether some unanswered questions still wait for a worker."""
    return Recall.objects.filter(WAITS_FOR_A_GROUP, team_id=actor.team_id).exists()


def settled_groups(actor: Actor, paging: Paging) -> Page[QuestionGroup]:
    settled = _groups(actor).filter(Q(is_dismissed=True) | Q(answered_at__isnull=False))
    return paginate(settled, paging, "-last_asked_at")


def questions_of(actor: Actor, groups: Sequence[QuestionGroup]) -> list[Questions]:
    """A group whose recalls have all just expired is left out."""
    ids = [id for (id,) in fetch(_LATEST_OF_EACH, [array_literal(group.pk for group in groups)])]
    latest = (
        kept_recalls(actor)
        .filter(pk__in=ids)
        .defer("chances", "reasons", "reason_numbers", "told_ids", "passed_over_ids")
    )
    by_group = grouped((recall.group_id, recall) for recall in latest.order_by("-created_at"))
    return [Questions(group, by_group[group.pk]) for group in groups if group.pk in by_group]


def find_questions(actor: Actor, reference: GroupReference) -> Questions | None:
    return next(iter(questions_of(actor, list(_groups(actor).filter(pk=reference.id)))), None)


def try_answer(questions: Questions, answer: Memory) -> list[tuple[Recall, Explanation]]:
    """Whether each wording, asked again as it was then, is told the answer today."""
    tried = questions.wordings[:_QUESTIONS_TRIED]
    return [(each, explain(each.request, preview_context(each.asker, each.request), answer)) for each in tried]


@atomic_write
def answer_group(actor: Actor, answer: Answer) -> Stored:
    group = _lock_group(actor, answer)
    new = NewMemory(
        content=answer.content, kind="fact", tier=Tier.FACTS, tags=answer.tags, supersedes=answer.supersedes
    )
    stored = store_memory(actor.working_in(answer.project), new)
    if not stored.warning:
        group.answer, group.answered_at, group.is_dismissed = stored.memory, timezone.now(), False
        group.save(update_fields=["answer", "answered_at", "is_dismissed"])
    return stored


@atomic_write
def dismiss_group(actor: Actor, dismissal: Dismissal) -> None:
    """Later questions of the same meaning join it, and stay out of sight too."""
    group = _lock_group(actor, dismissal)
    group.is_dismissed = dismissal.dismissed
    group.save(update_fields=["is_dismissed"])


def _groups(actor: Actor) -> QuerySet[QuestionGroup]:
    require_insights_reader(actor)
    return QuestionGroup.objects.filter(team_id=actor.team_id).defer("mean_vector")


def _lock_group(actor: Actor, reference: GroupReference) -> QuestionGroup:
    if group := _groups(actor).select_for_update(no_key=True).filter(pk=reference.id).first():
        return group
    raise NotFound("This group is gone: it has joined another, or its questions have expired.", field="id")
