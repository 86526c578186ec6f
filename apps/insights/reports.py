"""Adding up a period's recalls. A large team's take seconds, so a worker keeps the sums at hand."""

from dataclasses import astuple, dataclass
from datetime import datetime, time, timedelta
from typing import Annotated, Any, Self

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone
from pydantic import AfterValidator

from apps.core.actor import Actor
from apps.core.database import try_lock
from apps.core.inputs import Input
from apps.core.work import logging_errors
from apps.insights.concerns import find_suspects
from apps.insights.models import Recall, Report
from apps.insights.scoping import require_insights_reader
from apps.memories.stats.census import is_large
from apps.teams.models import AuditEntry, Policy
from apps.teams.time_zones import in_zone_of

#: In days, of which today is the last.
PERIODS = (1, 7, 30, 90)
#: With fewer recalls than this, and few memories, a team is added up afresh each time.
MANY_RECALLS = 2000
_FRESH_FOR = timedelta(minutes=5)
#: A larger report is refreshed less often, which bounds a worker's time on reports. For a million recalls, that is
#: hourly.
_FRESH_PER_RECALL = timedelta(milliseconds=4)
_FRESH_WHILE_IDLE = timedelta(hours=6)
_MOST_GROUPS = 200


def _offered(days: int) -> int:
    if days not in PERIODS:
        raise ValueError(f"Must be one of {', '.join(map(str, PERIODS))}.")
    return days


class Period(Input):
    days: Annotated[int, AfterValidator(_offered)] = 30


@dataclass(frozen=True)
class Tally:
    recalls: int = 0
    unanswered: int = 0
    rated: int = 0
    helped: int = 0
    tokens: int = 0

    def __add__(self, other: Self) -> "Tally":
        return Tally(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def share_unanswered(self) -> float | None:
        return self.unanswered / self.recalls if self.recalls else None

    @property
    def share_helpful(self) -> float | None:
        """Of those that were rated."""
        return self.helped / self.rated if self.rated else None


def read_report(actor: Actor, period: Period) -> Report:
    require_insights_reader(actor)
    return Report.objects.filter(team_id=actor.team_id, days=period.days).first() or take_report(actor, period)


def take_report(actor: Actor, period: Period) -> Report:
    require_insights_reader(actor)
    now = timezone.now()
    first_day = timezone.make_aware(datetime.combine(timezone.localdate() - timedelta(days=period.days - 1), time()))
    since = max(first_day, now - timedelta(days=Policy.of(actor.team_id).recall_days))
    recalls = Recall.objects.filter(team_id=actor.team_id, created_at__gte=since)
    figures = {
        **_tallies_of(recalls),
        "by_group": _counts_by_group(recalls),
        "by_concern": find_suspects(actor, since),
        "taken_at": now,
    }
    identity: dict[str, Any] = {"team_id": actor.team_id, "days": period.days}
    if _has_many_recalls(actor.team_id) or is_large(actor):
        return Report.objects.update_or_create(**identity, defaults=figures)[0]
    Report.objects.filter(**identity).delete()
    return Report(**identity, **figures)


def refresh_reports() -> None:
    """Stored reports are taken again as they age, and a team that has come to need them gets its first."""
    with try_lock("reports") as ours:
        for team_id, days in _reports_due() if ours else []:
            with logging_errors(), in_zone_of(team_id):
                take_report(Actor.system(team_id, "insights"), Period(days=days))


def _reports_due() -> list[tuple[int, int]]:
    stored = Report.objects.defer("by_agent", "by_group", "by_concern")
    due = [(report.team_id, report.days) for report in stored if _is_stale(report)]
    asked_lately = Recall.objects.filter(team=OuterRef("team"), created_at__gt=timezone.now() - _FRESH_FOR)
    for team_id in Policy.objects.filter(Exists(asked_lately)).values_list("team", flat=True):
        missing = set(PERIODS) - {report.days for report in stored if report.team_id == team_id}
        if missing and _has_many_recalls(team_id):
            due += [(team_id, days) for days in sorted(missing)]
    return due


def _is_stale(report: Report) -> bool:
    recalls = sum(Tally(*each).recalls for each in report.by_day.values())
    age = timezone.now() - report.taken_at
    if age <= max(_FRESH_FOR, recalls * _FRESH_PER_RECALL):
        return False
    since = {"team_id": report.team_id, "created_at__gt": report.taken_at}
    return (
        age > _FRESH_WHILE_IDLE
        or Recall.objects.filter(**since).exists()
        or AuditEntry.objects.filter(**since).exists()
    )


def _has_many_recalls(team_id: int) -> bool:
    return Recall.objects.filter(team_id=team_id)[MANY_RECALLS - 1 : MANY_RECALLS].exists()


def _tallies_of(recalls: QuerySet[Recall]) -> dict[str, dict[str, tuple[int, ...]]]:
    rows = recalls.values_list(TruncDate("created_at"), "agent_id").annotate(
        recalls=Count("*"),
        unanswered=Count("pk", filter=Q(is_unanswered=True)),
        rated=Count("helped"),
        helpful=Count("pk", filter=Q(helped=True)),
        tokens_told=Sum("tokens"),
    )
    tallies: dict[str, dict[str, Tally]] = {"by_day": {}, "by_agent": {}}
    for day, agent, *counts in rows:
        for by_name, name in zip(tallies.values(), (day.isoformat(), agent), strict=True):
            by_name[name] = by_name.get(name, Tally()) + Tally(*counts)
    return {figure: {name: astuple(each) for name, each in by_name.items()} for figure, by_name in tallies.items()}


def _counts_by_group(recalls: QuerySet[Recall]) -> list[tuple[str, int]]:
    """A group that has been answered counts only what has gone unanswered since."""
    is_open = Q(group__answered_at=None) | Q(created_at__gt=F("group__answered_at"))
    counts = recalls.filter(is_open, group__is_dismissed=False).values_list("group").annotate(count=Count("*"))
    return [(str(id), count) for id, count in counts.order_by("-count", "-group")[:_MOST_GROUPS]]
