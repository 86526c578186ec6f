import gc
from typing import Any

from celery import Celery, Task, signals
from django.db import close_old_connections

from apps.core.masking import mask_error


class DatabaseTask(Task):  # type: ignore[misc]
    def before_start(self, *_: Any) -> None:
        """Keep the connection from task to task, as requests do, unless it has broken."""
        close_old_connections()

    def on_failure(self, error: BaseException, *_: Any) -> None:
        """Log the error without its message, which Celery's own handler would quote.

        A scheduled task retries the work.
        """
        mask_error(error)


@signals.worker_before_create_process.connect
def keep_pages_shared(**_: Any) -> None:
    """A child's garbage collector would otherwise touch, and so copy, all that its parent has loaded."""
    gc.freeze()


app = Celery("teamlore", task_cls=DatabaseTask)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
