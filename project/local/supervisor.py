"""`teamlore serve`: bring everything up, keep it up, and take it down in order."""

import contextlib
import http.client
import logging
import signal
import threading
import time
from collections.abc import Sequence

from django.conf import settings

from project.installation.home import Home, SetupError
from project.local import services
from project.local.backend.base import local_postgres
from project.local.backup_schedule import BackupSchedule
from project.local.children import Child, kill_leftovers, stop_all
from project.local.locks import FileLock
from project.local.preparation import prepared
from project.local.scheduler import Scheduler
from project.monitoring.log_format import configure_logging

logger = logging.getLogger("teamlore")

_TICK_SECONDS = 0.2
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_ANY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(host: str, port: int) -> None:
    configure_logging()
    home = Home.from_environment()
    if not FileLock(home.file("serve.lock")).try_alone():  # Held until this process ends.
        raise SetupError(f"Teamlore is already running on {home.path}. Stop it, or set another TEAMLORE_HOME.")
    for number in _STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As nohup asks.
            signal.signal(number, _stop)
    kill_leftovers(home)
    with services.claimed_address(host, port) as address:
        _supervise(home, host, address, port)


def _supervise(home: Home, host: str, address: str, port: int) -> None:
    schedule = BackupSchedule.begin(home)
    brokers = [services.broker(home)] if settings.USES_LOCAL_BROKER else []
    if settings.USES_LOCAL_DATABASE:
        local_postgres()
    reachable = _ANY_ADDRESS.get(address, address)
    url = f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
    others = [
        services.web(home, host, address, port),
        services.worker(home),
        services.slow_worker(home),
    ]
    scheduler = Scheduler()
    try:
        with prepared(home) as welcome:
            home.update_client_settings(url=url)  # The children make their links from it.
            _start(brokers, others, reachable, port)
            scheduler.start()
            print(welcome(url), flush=True)
        if schedule:
            threading.Thread(target=schedule.keep, args=[home], name="backups", daemon=True).start()
        while True:
            _tend(brokers + others)
    finally:
        _ignore_stop_signals()
        scheduler.stop()
        stop_all(others)
        stop_all(brokers)


def _stop(*_: object) -> None:
    _ignore_stop_signals()
    raise SystemExit(0)


def _ignore_stop_signals() -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def _start(brokers: Sequence[Child], others: Sequence[Child], address: str, port: int) -> None:
    _tend(brokers)
    while not _is_healthy(address, port):
        _tend([*brokers, *others])
        for child in [*brokers, *others]:
            if child.restarts > 2:
                raise SetupError(f"The {child.name} keeps stopping as it starts. Its error is above.")


def _is_healthy(address: str, port: int) -> bool:
    with contextlib.closing(http.client.HTTPConnection(address, port, timeout=5)) as server:
        try:
            server.request("GET", "/healthz")
            return server.getresponse().status == 200
        except OSError:
            return False


def _tend(children: Sequence[Child]) -> None:
    for child in children:
        child.keep_running()
    if settings.USES_LOCAL_DATABASE and not local_postgres().is_running():
        logger.warning("PostgreSQL has stopped. Restarting it.")
        try:
            local_postgres().acquire()
        except SetupError as error:
            logger.error("%s", error)
    time.sleep(_TICK_SECONDS)
