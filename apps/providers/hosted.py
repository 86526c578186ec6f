"""Reading the errors of a hosted model's SDK."""

import contextlib
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

_LONGEST_WAIT = timedelta(hours=1)


def wait_asked_in(error: Exception) -> timedelta:
    """The wait that the Retry-After header of an SDK's error asks for, in seconds or as a date. Zero if none."""
    response = getattr(error, "response", None)
    asked = response.headers.get("Retry-After", "") if response is not None else ""
    wait = timedelta()
    with contextlib.suppress(ValueError, TypeError, OverflowError):
        is_date = ":" in asked
        wait = parsedate_to_datetime(asked) - datetime.now(UTC) if is_date else timedelta(seconds=float(asked))
    return min(max(wait, timedelta()), _LONGEST_WAIT)


def describe(error: Exception) -> str:
    """Name an SDK's error without the reply's body, which can quote a text or part of the API key."""
    status = getattr(error, "status_code", None)
    return f"failed with {type(error).__name__}" + (f" (HTTP {status})" if status else "")
