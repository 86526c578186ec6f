"""The processes that `serve` keeps running."""

import contextlib
import logging
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import psutil

from project.installation.home import Home

logger = logging.getLogger("teamlore")

#: Every child and grandchild carries this variable, by which a later `serve` knows them.
SUPERVISED_HOME = "TEAMLORE_SUPERVISED_HOME"

_STOP_SECONDS = 10
_STEADY_SECONDS = 30
_LONGEST_PAUSE_SECONDS = 10


@dataclass
class Child:
    name: str
    command: Sequence[str]
    home: Home
    environment: dict[str, str] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    restarts: int = 0
    _process: subprocess.Popen[bytes] | None = None
    _started_at: float = 0
    _due_at: float = 0

    def keep_running(self) -> None:
        """Start it if it is not running, pausing longer each time that it dies young."""
        now = time.monotonic()
        if self._process and self._process.poll() is not None:
            logger.warning("The %s ended with status %s. Restarting it.", self.name, self._process.returncode)
            self._kill_group()
            self.restarts = self.restarts + 1 if now - self._started_at < _STEADY_SECONDS else 1
            self._due_at = now + min(self.restarts - 1, _LONGEST_PAUSE_SECONDS)
        if self._process is None and now >= self._due_at:
            self._started_at = now
            self._process = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                cwd="/",
                env={**os.environ, **self.environment, "TEAMLORE_HOME": str(self.home.path)}
                | {SUPERVISED_HOME: str(self.home.path)},
                start_new_session=True,  # Ctrl-C then reaches only the supervisor, which stops things in order.
                **self.options,
            )

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def wait_until_stopped(self) -> None:
        if self._process:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(_STOP_SECONDS)
            self._kill_group()

    def _kill_group(self) -> None:
        if self._process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None


def stop_all(children: Sequence[Child]) -> None:
    for child in children:
        child.ask_to_stop()
    for child in children:
        child.wait_until_stopped()


def kill_leftovers(home: Home) -> None:
    """End what a killed `serve` left running. None of them holds anything that Postgres does not."""
    deadline = time.monotonic() + _STOP_SECONDS
    # Again until there are none, since the web server replaces a worker that dies before it does.
    while (leftovers := _leftovers_of(home)) and time.monotonic() < deadline:
        for process in leftovers:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        while any(map(_is_alive, leftovers)) and time.monotonic() < deadline:
            time.sleep(0.05)


def _leftovers_of(home: Home) -> list[psutil.Process]:
    return [process for process in psutil.process_iter(["environ", "cmdline"]) if _served(process.info, home)]


def _served(info: dict[str, Any], home: Home) -> bool:
    # Under root the broker runs as another user, whose environment a container may hide.
    arguments = info["cmdline"] or []
    is_broker = str(home.broker_socket) in arguments and "--unixsocket" in arguments
    return is_broker or (info["environ"] or {}).get(SUPERVISED_HOME) == str(home.path)


def _is_alive(process: psutil.Process) -> bool:
    try:
        # A process shows as ended once its first thread has, but holds its port until the last one does.
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.NoSuchProcess:
        return False
