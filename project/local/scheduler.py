"""Celery's scheduler. It only sends the names of tasks, so unlike `celery beat` this loads none of their code."""

import logging
import threading

from celery.beat import Service

from project.celery import app
from project.monitoring.log_format import configure_logging

logger = logging.getLogger("teamlore")

_PAUSE_SECONDS = 2


class Scheduler(threading.Thread):
    """`serve` runs it as a thread, which saves a process that would only wait."""

    def __init__(self) -> None:
        super().__init__(name="scheduler", daemon=True)
        self._is_stopping = threading.Event()
        self._service = Service(app, scheduler_cls=app.conf.beat_scheduler)

    def run(self) -> None:
        while not self._is_stopping.is_set():
            try:
                self._service.start()
            except Exception:
                logger.exception("The scheduler failed. Restarting it.")
                self._is_stopping.wait(_PAUSE_SECONDS)

    def stop(self) -> None:
        self._is_stopping.set()
        self._service.stop()


if __name__ == "__main__":
    configure_logging()
    Scheduler().run()
