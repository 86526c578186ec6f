"""Slow background work, recorded on the row that it is about so that no crash can lose it."""

from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from django.db import InterfaceError, OperationalError, models
from django.utils import timezone

from apps.core.database import sole_runner
from apps.core.masking import for_caller

MOST_ATTEMPTS = 4
_FIRST_WAIT = timedelta(seconds=2)
_ROWS_PER_TURN = 20
_POSTPONED_FOR = timedelta(minutes=1)


class Postponed(Exception):
    """The work cannot be done now, through no fault of its own. It does not count as an attempt."""


class Work(models.Model):
    due_at = models.DateTimeField(null=True, blank=True, help_text="Unset once it is done or given up.")
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        abstract = True


Row = TypeVar("Row", bound=Work)


def due(rows: models.QuerySet[Row]) -> models.QuerySet[Row]:
    return rows.filter(due_at__lte=timezone.now())


def work_through(rows: models.QuerySet[Row], do: Callable[[Row], None], give_up: Callable[[Row], None]) -> None:
    """Give a turn to what is due. `do` and `give_up` clear `due_at`; an error has `do` tried again later.

    A session lock stands in for a lease: it lasts as long as the work takes, and ends with a worker that dies.
    """
    for pk in due(rows).order_by("due_at").values_list("pk", flat=True)[:_ROWS_PER_TURN]:
        with sole_runner("work", rows.model._meta.label, pk) as ours:
            if ours and (row := due(rows).filter(pk=pk).first()):
                _attempt(rows.filter(pk=pk).exclude(due_at=None), row, do, give_up)


def _attempt(stored: models.QuerySet[Row], row: Row, do: Callable[[Row], None], give_up: Callable[[Row], None]) -> None:
    if row.attempts >= MOST_ATTEMPTS:
        row.error = row.error or "A worker stopped each time it took this on."
        give_up(row)
        return
    row.attempts += 1
    stored.update(attempts=row.attempts)
    try:
        do(row)
    except (OperationalError, InterfaceError):
        raise
    except Postponed as reason:
        stored.update(error=str(reason), attempts=row.attempts - 1, due_at=timezone.now() + _POSTPONED_FOR)
    except Exception as error:
        wait = _FIRST_WAIT * 3 ** (row.attempts - 1) if row.attempts < MOST_ATTEMPTS else timedelta()
        stored.update(error=str(for_caller(error)), due_at=timezone.now() + wait)
