"""One class for each of the server's error codes."""


class TeamloreError(Exception):
    code = "INTERNAL"


class Unauthenticated(TeamloreError):
    code = "UNAUTHENTICATED"


class Forbidden(TeamloreError):
    code = "FORBIDDEN"


class NotFound(TeamloreError):
    code = "NOT_FOUND"


class Invalid(TeamloreError):
    code = "INVALID"


class Conflict(TeamloreError):
    code = "CONFLICT"


class LimitExceeded(TeamloreError):
    code = "LIMIT_EXCEEDED"


class RateLimited(TeamloreError):
    code = "RATE_LIMITED"


class Unavailable(TeamloreError):
    """The server cannot be reached, or cannot answer just now."""

    code = "UNAVAILABLE"


def error_for(code: str, message: str) -> TeamloreError:
    return next((each for each in TeamloreError.__subclasses__() if each.code == code), TeamloreError)(message)
