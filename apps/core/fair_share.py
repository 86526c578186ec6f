"""Sharing workers out among teams, by the time that their work takes."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager

from apps.core.database import try_lock

_HALF_LIFE_SECONDS = 10


class WorkerTime:
    """How much of this process's recent time each team has used. Older use counts for less and less."""

    def __init__(self) -> None:
        self._seconds: dict[int, tuple[float, float]] = {}

    def recent_seconds(self, team_id: int) -> float:
        seconds, at = self._seconds.get(team_id, (0.0, 0.0))
        return float(seconds * 0.5 ** ((time.monotonic() - at) / _HALF_LIFE_SECONDS))

    @contextmanager
    def charging(self, team_id: int) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        finally:
            now = time.monotonic()
            self._seconds[team_id] = (self.recent_seconds(team_id) + now - started, now)


worker_time = WorkerTime()


@contextmanager
def take_slot(slots: int, *name: object) -> Iterator[bool]:
    """Try to take one of a limited number of slots on this machine, so that other workers stay free for other work."""
    for slot in range(slots):
        with try_lock("place", socket.gethostname(), slot, *name) as ours:
            if ours:
                yield True
                return
    yield False
