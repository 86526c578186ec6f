"""One class for each of the server's error codes."""

import difflib
from collections.abc import Sequence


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


class UnknownKeyword(Invalid, TypeError):
    def __init__(self, method: str, keyword: str, known: Sequence[str] = ()) -> None:
        super().__init__(method, keyword, known)
        self.method, self.keyword, self.known = method, keyword, known

    def __str__(self) -> str:
        closest = difflib.get_close_matches(self.keyword, self.known, 1)
        hint = f" Did you mean {closest[0]!r}?" if closest else ""
        return f"{self.method}() takes no keyword {self.keyword!r}.{hint}"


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
