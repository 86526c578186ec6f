"""A team's counts for people to look at. A large team's take seconds, so a worker keeps them at hand."""

from collections.abc import Callable
from datetime import timedelta

from django.db import connection
from django.db.models import Count, Exists, Func, OuterRef, QuerySet, TextField
from django.db.models.functions import TruncDate
from django.utils import timezone

from apps.core.actor import Actor, Role
from apps.core.database import try_lock
from apps.core.end_users import NOBODY
from apps.core.work import logging_errors
from apps.memories.filters import visible, with_status
from apps.memories.models import Census, Status
from apps.memories.stats.figures import Stats
from apps.teams.models import AuditEntry
from apps.teams.time_zones import in_zone_of

DAYS = 30
#: A smaller team is counted afresh each time.
LARGE_TEAM = 1000
MOST_TAGS = 200
_FRESH_FOR = timedelta(minutes=5)
#: It steps from each name to the next in the index, where DISTINCT would read every memory.
_PROJECTS = """
    WITH RECURSIVE projects (name) AS (
        SELECT ''::text
        UNION ALL
        SELECT (SELECT min(project) FROM memories_memory WHERE team_id = %(team)s AND end_user = '' AND project > name)
        FROM projects WHERE name IS NOT NULL
    )
    SELECT name FROM projects WHERE name > ''
"""


def read_census(actor: Actor) -> Census:
    actor.require_every_tag(Role.READER, "read the whole team's counts")
    return _kept_for(actor).first() or take_census(actor)


def tags_in_use(actor: Actor) -> list[str]:
    """The team's commonest tags, sorted by name."""
    return sorted(_one_figure(actor, "by_tag", _count_tags))


def projects_in_use(actor: Actor) -> list[str]:
    """Sorted by name."""
    actor.require_every_tag(Role.READER, "list the team's projects")
    with connection.cursor() as cursor:
        cursor.execute(_PROJECTS, {"team": actor.team_id})
        return [name for (name,) in cursor]


def counts_by_agent(actor: Actor) -> dict[str, int]:
    return _one_figure(actor, "by_agent", _count_agents)


def take_census(actor: Actor) -> Census:
    actor.require_every_tag(Role.READER, "read the whole team's counts")
    now, stats = timezone.now(), Stats(actor)
    active = visible(actor).filter(with_status(Status.ACTIVE))
    recent = active.filter(occurred_at__range=(now - timedelta(days=DAYS), now)).annotate(day=TruncDate("occurred_at"))
    census = Census(
        team_id=actor.team_id,
        has_end_users=actor.scope.has_end_users,
        taken_at=now,
        private=active.exclude(end_user=NOBODY).count(),
        storage_bytes=stats.storage_bytes,
        by_tier=stats.by_tier,
        by_kind=stats.by_kind,
        by_agent=_count_agents(actor),
        by_tag=_count_tags(actor),
        by_day={day.isoformat(): count for day, count in recent.values_list("day").annotate(Count("pk"))},
    )
    if is_large(actor):
        identity = ["team", "has_end_users"]
        figures = [field.name for field in Census._meta.fields if field.name not in ("id", *identity)]
        Census.objects.bulk_create([census], update_conflicts=True, update_fields=figures, unique_fields=identity)
    else:
        _kept_for(actor).delete()
    return census


def refresh_censuses() -> None:
    changes = AuditEntry.objects.filter(team=OuterRef("team"), created_at__gt=OuterRef("taken_at"))
    with try_lock("census") as ours:
        if not ours:
            return
        stale = Census.objects.filter(Exists(changes), taken_at__lt=timezone.now() - _FRESH_FOR)
        for team_id, has_end_users in stale.values_list("team", "has_end_users"):
            with logging_errors(), in_zone_of(team_id):
                take_census(Actor.system(team_id, "census").with_end_users(every=has_end_users))


def _kept_for(actor: Actor) -> QuerySet[Census]:
    return Census.objects.filter(team_id=actor.team_id, has_end_users=actor.scope.has_end_users)


def _one_figure(actor: Actor, name: str, count: Callable[[Actor], dict[str, int]]) -> dict[str, int]:
    """One field of the census. A small team has only that field counted, and is spared the rest."""
    actor.require_every_tag(Role.READER, "read the whole team's counts")
    kept: dict[str, int] | None = _kept_for(actor).values_list(name, flat=True).first()
    if kept is not None:
        return kept
    return getattr(take_census(actor), name) if is_large(actor) else count(actor)


def is_large(actor: Actor) -> bool:
    return visible(actor)[:LARGE_TEAM].count() == LARGE_TEAM


def _count_agents(actor: Actor) -> dict[str, int]:
    of_agents = visible(actor).filter(with_status(Status.ACTIVE)).exclude(agent_id="")
    return dict(of_agents.values_list("agent_id").annotate(Count("pk")))


def _count_tags(actor: Actor) -> dict[str, int]:
    tags = visible(actor).annotate(tag=Func("tags", function="unnest", output_field=TextField()))
    return dict(tags.values_list("tag").annotate(count=Count("pk")).order_by("-count", "tag")[:MOST_TAGS])
