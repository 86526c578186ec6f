"""Memories that need a look. These are counts, and none of them shows that a memory is at fault."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Annotated, Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from apps.context.choice import ALWAYS
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write, fetch_with_values_known
from apps.core.inputs import lenient
from apps.core.prefetching import prefetch_together
from apps.index.spaces import active_space
from apps.insights.disagreements import disagreements_among
from apps.insights.models import Concern, Reassurance, Report
from apps.memories.filters import CURATED, IN_USE, visible
from apps.memories.inputs import SeenMemory
from apps.memories.memory_types import CHUNKS, KEYS, MESSAGES, SUMMARIES
from apps.memories.models import Memory
from apps.memories.writing.locking import lock_memory, lock_named
from apps.runs.models import RunStatus

OFTEN = 3
LONG_UNCHANGED = timedelta(days=90)
#: A newer memory has hardly had a chance to be told.
_OLD_ENOUGH = timedelta(days=7)
REASSURED_FOR = timedelta(days=90)
_MOST_LISTED = 100
#: Entries that are told with every task, or in an unanswered recall, are not to blame for it. Only `told` counts them.
_TIMES_TOLD = f"""
    SELECT told.id, count(*),
           count(*) FILTER (WHERE is_chosen AND helped IS NOT NULL), count(*) FILTER (WHERE is_chosen AND NOT helped),
           count(DISTINCT run.id) FILTER (WHERE is_chosen),
           count(DISTINCT run.id) FILTER (WHERE is_chosen AND run.status = '{RunStatus.FAILED}')
    FROM insights_recall recall
    CROSS JOIN LATERAL (
        SELECT id, chance < {ALWAYS} AND NOT is_unanswered AS is_chosen
        FROM unnest(told_ids, chances) AS entry(id, chance)
        WHERE id IS NOT NULL
    ) told
    LEFT JOIN (
        SELECT DISTINCT ON (end_user, run_id) id, end_user, run_id, status FROM runs_run WHERE team_id = %(team)s
    ) run USING (end_user, run_id)
    WHERE recall.team_id = %(team)s AND recall.created_at >= %(since)s
    GROUP BY told.id
"""


class TimesTold(NamedTuple):
    told: int = 0
    rated: int = 0
    unhelpful: int = 0
    runs: int = 0
    failed_runs: int = 0


class Keeping(SeenMemory):
    concern: Annotated[Concern, lenient(str.lower)]


@dataclass(frozen=True)
class Suspect:
    memory: Memory
    tellings: TimesTold
    #: The older memory that it disagrees with.
    other: Memory | None


def find_suspects(actor: Actor, since: datetime) -> dict[str, list[dict[str, Any]]]:
    """For each concern, the ids and counts of the team's memories that raise it, the most telling first."""
    rows = fetch_with_values_known(_TIMES_TOLD, {"team": actor.team_id, "since": since})
    tellings, now = {id: TimesTold(*counts) for id, *counts in rows}, timezone.now()

    def often(count: Callable[[TimesTold], int], among: QuerySet[Memory]) -> list[UUID]:
        ids = among.filter(pk__in=[id for id, each in tellings.items() if count(each) >= OFTEN])
        return sorted(ids.values_list("pk", flat=True), key=lambda id: (-count(tellings[id]), id))

    def rows_of(pairs: Iterable[tuple[UUID, UUID | None]]) -> list[dict[str, Any]]:
        return [
            {"memory": str(id), "other": other and str(other), "tellings": tellings.get(id, TimesTold())}
            for id, other in islice(pairs, _MOST_LISTED)
        ]

    unchanged = _not_kept(actor, Concern.STALE).filter(CURATED, updated_at__lt=now - LONG_UNCHANGED)
    # Keys are read by name, and passages and messages cannot be judged one by one, so those are left out.
    notes = _not_kept(actor, Concern.NEVER_TOLD).exclude(SUMMARIES | KEYS | CHUNKS | MESSAGES)
    unused = notes.filter(is_used=False, created_at__lt=now - _OLD_ENOUGH).order_by("created_at")
    lone = {
        Concern.UNHELPFUL: often(lambda each: each.unhelpful, _not_kept(actor, Concern.UNHELPFUL)),
        Concern.FAILED_RUNS: often(lambda each: each.failed_runs, _not_kept(actor, Concern.FAILED_RUNS)),
        Concern.STALE: often(lambda each: each.told, unchanged),
        Concern.NEVER_TOLD: [
            id for id in unused.values_list("pk", flat=True)[: 2 * _MOST_LISTED] if id not in tellings
        ],
    }
    pairs = disagreements_among(_in_use(actor), active_space(actor.team_id))
    return {Concern.DISAGREES: rows_of(pairs)} | {name: rows_of((id, None) for id in ids) for name, ids in lone.items()}


def suspects_in(actor: Actor, report: Report) -> dict[Concern, list[Suspect]]:
    """A report's rows as they stand now, without what has been kept, changed or ended since it was taken."""
    ids = {
        row[name] for rows in report.by_concern.values() for row in rows for name in ("memory", "other") if row[name]
    }
    unchanged = _in_use(actor).filter(pk__in=ids, updated_at__lte=report.taken_at)
    memories = {str(memory.pk): memory for memory in prefetch_together(list(unchanged))}
    kept = {
        (str(id), concern) for id, concern in _reassurances().filter(memory__in=ids).values_list("memory", "concern")
    }

    def still_stands(row: dict[str, Any], concern: str) -> bool:
        both = list(filter(None, [row["memory"], row["other"]]))
        return all(id in memories for id in both) and not all((id, concern) in kept for id in both)

    return {
        concern: [
            Suspect(memories[row["memory"]], TimesTold(*row["tellings"]), memories.get(row["other"]))
            for row in report.by_concern[concern]
            if still_stands(row, concern)
        ]
        for concern in Concern
    }


@atomic_write
def keep_suspects(actor: Actor, keepings: Sequence[Keeping]) -> list[Memory]:
    """Take each memory off that list until it changes, or until `REASSURED_FOR` has passed."""
    actor.require(Role.CURATOR, "review memories")
    lock_named(actor, [keeping.id for keeping in keepings])
    kept = [lock_memory(actor, keeping) for keeping in keepings]
    for keeping, memory in zip(keepings, kept, strict=True):
        seen = {"revision": memory.revision, "created_at": timezone.now()}
        Reassurance.objects.update_or_create(memory=memory, concern=keeping.concern, defaults=seen)
    return kept


def _in_use(actor: Actor) -> QuerySet[Memory]:
    return visible(actor).filter(IN_USE)


def _reassurances() -> QuerySet[Reassurance]:
    return Reassurance.objects.filter(revision=F("memory__revision"), created_at__gt=timezone.now() - REASSURED_FOR)


def _not_kept(actor: Actor, concern: Concern) -> QuerySet[Memory]:
    return _in_use(actor).filter(~Q(Exists(_reassurances().filter(memory=OuterRef("pk"), concern=concern))))
