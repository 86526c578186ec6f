"""The errors a caller may see. Each door maps them once; anything else is masked."""

from collections.abc import Callable, Mapping


class TeamloreError(Exception):
    code = "INTERNAL"
    status = 500
    #: Response headers, for a door that answers in HTTP.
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
