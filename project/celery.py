from typing import Any

from celery import Celery, Task
from django.db import close_old_connections


class DatabaseTask(Task):  # type: ignore[misc]
    def before_start(self, *_: Any) -> None:
        """Keep the connection from task to task, as requests do, unless it has broken."""
        close_old_connections()


app = Celery("teamlore", task_cls=DatabaseTask)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
