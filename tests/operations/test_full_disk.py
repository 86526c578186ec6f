import shutil
from collections import namedtuple

import pytest
from django.db import OperationalError
from psycopg.errors import DiskFull

from apps.core.masking import mask_error

Usage = namedtuple("Usage", "free")


@pytest.fixture
def leave_free(settings, tmp_path, monkeypatch):
    settings.LOCAL_DATABASE_FOLDER = tmp_path
    return lambda megabytes: monkeypatch.setattr(shutil, "disk_usage", lambda _: Usage(megabytes * 2**20))


@pytest.mark.django_db
@pytest.mark.parametrize(("megabytes", "disk"), [(10, "full"), (10_000, "ok")])
def test_health_tells_of_a_disk_that_is_nearly_full(client, leave_free, monkeypatch, megabytes, disk):
    monkeypatch.setattr("project.monitoring.health.broker_and_worker_are_up", lambda: (True, True))
    leave_free(megabytes)

    health = client.get("/healthz").json()

    assert (health["disk"], health["status"]) == (disk, "ok" if disk == "ok" else "degraded")


@pytest.mark.parametrize(
    ("megabytes", "cause", "message"),
    [(10_000, DiskFull(), "disk is full"), (0, None, "disk is full"), (10_000, None, "not answering")],
)
def test_a_failed_write_names_the_disk_where_that_is_the_cause(leave_free, megabytes, cause, message):
    leave_free(megabytes)
    error = OperationalError()
    error.__cause__ = cause

    assert message in mask_error(error).message
