"""Logs as JSON lines, or as plain ones on a terminal. Neither holds a memory's text or a token."""

import json
import logging
import logging.config
import sys
import traceback
from datetime import UTC, datetime

from django.conf import settings

from apps.core.request_ids import current_request_id


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "request_id": current_request_id(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            entry["exception"] = "".join(traceback.format_exception(error)) if settings.DEBUG else _trace_of(error)
        return " ".join(map(str, entry.values())) if sys.stderr.isatty() else json.dumps(entry)


def _trace_of(error: BaseException) -> str:
    """The traceback without the error's message, which can quote a memory's text."""
    cause = f"{_trace_of(error.__cause__)}\n" if error.__cause__ else ""
    return (
        f"{cause}\n{''.join(traceback.format_tb(error.__traceback__))}{type(error).__module__}.{type(error).__name__}"
    )


def configure_logging() -> None:
    """For a process that does not set Django up."""
    logging.config.dictConfig(settings.LOGGING)
