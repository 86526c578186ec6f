"""Django's PostgreSQL backend, which first starts the local server if nothing else has."""

import atexit
import functools
import os
from typing import Any

from django.db.backends.postgresql import client

from project.installation.home import Home
from project.local.children import SUPERVISED_HOME
from project.local.postgres import LocalPostgres
from project.local.programs import POSTGRES
from project.postgres import base


@functools.cache
def local_postgres() -> LocalPostgres:
    """The local server, running until this process ends."""
    postgres = LocalPostgres(Home.from_environment())
    atexit.register(postgres.release)
    postgres.acquire()
    return postgres


class DatabaseClient(client.DatabaseClient):
    def runshell(self, parameters: Any) -> None:
        local_postgres()
        type(self).executable_name = str(POSTGRES.program("psql"))
        super().runshell(parameters)


class DatabaseWrapper(base.DatabaseWrapper):
    client_class = DatabaseClient

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if SUPERVISED_HOME not in os.environ:  # Under `serve`, that is the supervisor's job.
            local_postgres()
        return super().get_new_connection(conn_params)
