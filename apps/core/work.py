"""Slow background work, recorded on the row that it is about so that no crash can lose it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from django.db import InterfaceError, OperationalError, connection, models, transaction
from django.utils import timezone

from apps.core import failures
from apps.core.database import try_lock
from apps.core.fair_share import take_slot, worker_time
from apps.core.masking import mask_error

MOST_ATTEMPTS = 4
_FIRST_WAIT = timedelta(seconds=2)
_TURN_SECONDS = 5
#: How many of a team's due rows a worker tries to lock. It is more than all workers together can hold.
_ROWS_TRIED = 50
#: How many of the slow worker's threads one team may take at once.
_SLOTS_OF_A_TEAM = 3


class Postponed(Exception):
    """The work cannot be done now, through no fault of its own. It does not count as an attempt."""

    def __init__(self, reason: str, wait: timedelta = timedelta(minutes=1)) -> None:
        super().__init__(reason)
        self.wait = wait


class Work(models.Model):
    due_at = models.DateTimeField(null=True, blank=True, help_text="Unset once it is done or given up.")
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        abstract = True


Row = TypeVar("Row", bound=Work)


def due(rows: models.QuerySet[Row]) -> models.QuerySet[Row]:
    return rows.filter(due_at__lte=timezone.now())


def set_aside(row: Work) -> None:
    """The plain way to give work up: the row is no longer due, and keeps its error."""
    type(row)._default_manager.filter(pk=row.pk).update(due_at=None, error=row.error)


def work_through(
    rows: models.QuerySet[Row], do: Callable[[Row], None], give_up: Callable[[Row], None], team: str = "team"
) -> None:
    """Give a turn to what is due. `do` and `give_up` clear `due_at`; an error has `do` tried again later.

    Each time, the team that has had the least of this worker lately goes next. `team` is the path to a row's team.
    """
    turn_ends = time.monotonic() + _TURN_SECONDS
    while time.monotonic() < turn_ends:
        waiting = due(rows).values_list(team).annotate(since=models.Min("due_at")).order_by("since")
        in_turn = sorted((team_id for team_id, _ in waiting), key=worker_time.recent_seconds)
        if not any(_work_for(team_id, rows.filter(**{team: team_id}), do, give_up) for team_id in in_turn):
            return


def _work_for(
    team_id: int, rows: models.QuerySet[Row], do: Callable[[Row], None], give_up: Callable[[Row], None]
) -> bool:
    """Work on one of a team's due rows. False if none is free, or the team has its share of the workers already.

    A session lock stands in for a lease: it lasts as long as the work takes, and ends with a worker that dies.
    """
    with take_slot(_SLOTS_OF_A_TEAM, "slow work", team_id) as has_slot:
        if not has_slot:
            return False
        for pk in due(rows).order_by("due_at").values_list("pk", flat=True)[:_ROWS_TRIED]:
            with try_lock("work", rows.model._meta.label, pk) as ours:
                if ours and (row := due(rows).filter(pk=pk).first()):
                    with worker_time.charging(team_id):
                        _attempt(team_id, rows.filter(pk=pk).exclude(due_at=None), row, do, give_up)
                    return True
    return False


def _attempt(
    team_id: int, stored: models.QuerySet[Row], row: Row, do: Callable[[Row], None], give_up: Callable[[Row], None]
) -> None:
    if row.attempts >= MOST_ATTEMPTS:
        row.error = row.error or "A worker stopped each time it took this on."
        with transaction.atomic():
            with logging_errors(), transaction.atomic():
                give_up(row)
            stored.update(due_at=None, error=row.error)  # The row is set aside even if `give_up` has failed.
            failures.report(team_id, str(row._meta.model_name), [row.pk])
        return
    row.attempts += 1
    stored.update(attempts=row.attempts)
    try:
        do(row)
    except Postponed as reason:
        stored.update(error=str(reason), attempts=row.attempts - 1, due_at=timezone.now() + reason.wait)
    except Exception as error:
        _raise_if_database_is_gone(error)
        backoff = _FIRST_WAIT * 3 ** (row.attempts - 1)
        asked_wait = getattr(error, "wait", backoff)
        has_attempts_left = row.attempts < MOST_ATTEMPTS
        wait = max(backoff, asked_wait) if has_attempts_left else timedelta()
        stored.update(error=str(mask_error(error)), due_at=timezone.now() + wait)


@contextmanager
def logging_errors() -> Iterator[None]:
    """Log an error and go on, so that one team's or row's failure stops no other. A lost database still raises."""
    try:
        yield
    except Exception as error:
        _raise_if_database_is_gone(error)
        mask_error(error)


def _raise_if_database_is_gone(error: Exception) -> None:
    if isinstance(error, OperationalError | InterfaceError) and not (connection.connection and connection.is_usable()):
        raise error
