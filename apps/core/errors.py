"""The errors a caller may see. Each door maps them once; anything else is masked."""

import logging
from collections.abc import Callable, Mapping

from django.conf import settings
from django.db import InterfaceError, OperationalError
from psycopg.errors import QueryCanceled

from apps.core.request_ids import current_request_id

logger = logging.getLogger(__name__)


class TeamloreError(Exception):
    code = "INTERNAL"
    status = 500
    #: For a door that answers in HTTP.
    headers: Mapping[str, str] = {}

    def __init__(self, message: str, *, field: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.field = field

    def describe(self, spell: Callable[[str], str] = str) -> str:
        """The message, led by the field's name as the door spells it."""
        return f"{spell(self.field)}: {self.message}" if self.field else self.message

    def __str__(self) -> str:
        return self.describe()


class Unauthenticated(TeamloreError):
    code = "UNAUTHENTICATED"
    status = 401
    headers = {"WWW-Authenticate": "Bearer"}


class Forbidden(TeamloreError):
    code = "FORBIDDEN"
    status = 403


class NotFound(TeamloreError):
    code = "NOT_FOUND"
    status = 404


class Invalid(TeamloreError):
    code = "INVALID"
    status = 400


class Conflict(TeamloreError):
    code = "CONFLICT"
    status = 409


class LimitExceeded(TeamloreError):
    code = "LIMIT_EXCEEDED"
    status = 413


class RateLimited(TeamloreError):
    code = "RATE_LIMITED"
    status = 429

    def __init__(self, message: str, *, retry_after: int) -> None:
        super().__init__(message)
        self.headers = {"Retry-After": str(retry_after)}


class Unavailable(TeamloreError):
    code = "UNAVAILABLE"
    status = 503


def for_caller(error: BaseException) -> TeamloreError:
    """What a caller may learn of `error`. The rest goes to the log, under the request's id."""
    if isinstance(error, TeamloreError):
        return error
    if isinstance(error.__cause__, QueryCanceled):
        seconds = settings.TEAMLORE_STATEMENT_SECONDS
        return LimitExceeded(f"A step of this took the database over {seconds:g} s. Narrow it, or do it in parts.")
    if isinstance(error, OperationalError | InterfaceError):
        logger.warning("The database did not answer: %s", error)
        return Unavailable("The database is not answering. Try again shortly.")
    logger.error("Unexpected error", exc_info=error)
    return TeamloreError(f"Something went wrong. The server's log has it under request {current_request_id()}.")
