"""Turning any error into one that a caller may see."""

import logging

from django.conf import settings
from django.db import InterfaceError, OperationalError
from psycopg.errors import DiskFull, ForeignKeyViolation, QueryCanceled

from apps.core import disk
from apps.core.errors import LimitExceeded, TeamloreError, Unauthenticated, Unavailable
from apps.core.request_ids import current_request_id

logger = logging.getLogger(__name__)


def mask_error(error: BaseException) -> TeamloreError:
    """What a caller may learn of `error`. The rest goes to the log, under the request's id."""
    if isinstance(error, TeamloreError):
        return error
    if isinstance(error.__cause__, QueryCanceled):
        seconds = settings.TEAMLORE_STATEMENT_SECONDS
        return LimitExceeded(f"A step of this took the database over {seconds:g} s. Narrow it, or do it in parts.")
    if _lost_its_team(error.__cause__):
        return Unauthenticated("The team has just been deleted.")
    if _is_for_lack_of_room(error):
        logger.error("The database's disk is full: %s", error)
        return Unavailable("The database's disk is full. Ask whoever runs Teamlore to make room, then try again.")
    if isinstance(error, OperationalError | InterfaceError):
        logger.warning("The database did not answer: %s", error)
        return Unavailable("The database is not answering. Try again shortly.")
    logger.error("Unexpected error", exc_info=error)
    return TeamloreError(f"Something went wrong. The server's log has it under request {current_request_id()}.")


def _is_for_lack_of_room(error: BaseException) -> bool:
    """Whether a full disk caused the error.

    A database that has stopped cannot say so itself, so the disk is checked.
    """
    has_stopped = isinstance(error, OperationalError | InterfaceError)
    return isinstance(error.__cause__, DiskFull) or (has_stopped and disk.is_nearly_full())


def _lost_its_team(cause: BaseException | None) -> bool:
    """A write that was under way while its team was deleted fails on a foreign key."""
    return isinstance(cause, ForeignKeyViolation) and '"teams_team"' in (cause.diag.message_detail or "")
