"""Counters for /metrics. They add up in the broker, so they are right across processes and machines."""

import json
import threading
from collections import Counter
from collections.abc import Mapping

from apps.core import broker
from apps.core.errors import TeamloreError

#: The upper bounds of the latency histogram, in seconds.
BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 60, float("inf"))
_KEY = "teamlore:metrics"

Series = tuple[str, ...]

_unsent: Counter[Series] = Counter()
_guard = threading.Lock()


def count_request(route: str, status: int, seconds: float) -> None:
    bucket = next(bound for bound in BUCKETS if seconds <= bound)
    _add(
        {
            ("requests", route, str(status)): 1,
            ("bucket", route, str(bucket)): 1,
            ("microseconds", route): round(seconds * 1e6),
        }
    )


def count_error(error: TeamloreError) -> None:
    """Count an error in this process only. The count goes to the broker with the request's own."""
    with _guard:
        _unsent["errors", error.code] += 1


def count_provider_failure(provider: str) -> None:
    _add({("provider_failures", provider): 1})


def read_counts() -> dict[Series, int]:
    """Every series' total across processes. Empty while the broker is down."""
    [stored] = broker.attempt(lambda commands: commands.hgetall(_KEY)) or [{}]
    return {tuple(json.loads(series)): int(count) for series, count in stored.items()}


def _add(counts: Mapping[Series, int]) -> None:
    with _guard:
        due = _unsent + Counter(counts)
        _unsent.clear()
    replies = broker.attempt(lambda commands: [commands.hincrby(_KEY, json.dumps(each), n) for each, n in due.items()])
    if replies is None:
        with _guard:
            _unsent.update(due)
