"""The `teamlore` command in a process that stays, for arranging a test: it takes seconds to load."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

from click.testing import CliRunner


class ResidentCommand:
    def __init__(self, environment):
        fresh = multiprocessing.get_context("spawn")
        self._process = ProcessPoolExecutor(1, fresh, _adopt, [environment])

    def __call__(self, arguments, stdin):
        return self._process.submit(_invoke, arguments, stdin).result()

    def close(self):
        self._process.shutdown()


def _adopt(environment):
    os.environ.clear()
    os.environ.update(environment)


def _invoke(arguments, stdin):
    from django.db import connections

    from project.cli import main

    result = CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)
    connections.close_all()  # A test may restart Postgres, or count its connections.
    assert result.exit_code == 0, result.stderr
    return result.stdout
