"""The steps of `serve`'s start that need the whole application.

They run in a process of their own, which ends once the server is up. That leaves `serve` itself small.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from project.cli.failures import describe
from project.installation.home import Home, SetupError
from project.installation.loading import load_application
from project.local.children import SUPERVISED_HOME

_READY = "ready\n"


@contextmanager
def prepared(home: Home) -> Iterator[Callable[[str], str]]:
    """Bring the model and the database up to date. Gives a function that makes the welcome for the server's URL."""
    with subprocess.Popen(
        [sys.executable, "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd="/",
        env={**os.environ, "TEAMLORE_HOME": str(home.path), SUPERVISED_HOME: str(home.path)},
        start_new_session=True,
    ) as helper:

        def welcome(url: str) -> str:
            said, _ = helper.communicate(url)
            if helper.returncode:
                raise _failure(said)
            return said.rstrip()

        try:
            _wait_until_ready(helper.stdout or [])
            yield welcome
        finally:
            helper.kill()


def _wait_until_ready(output: Iterable[str]) -> None:
    said = ""
    for line in output:
        if line == _READY:
            return
        said += line
    raise _failure(said)


def _failure(said: str) -> SetupError:
    return SetupError(said.strip() or "Teamlore could not start. The error is above.")


def _prepare_and_welcome() -> None:
    load_application()
    from apps.memories.indexing.model_switch import advance_model_switch
    from project.installation.migrating import migrate
    from project.installation.parts import prepare_models
    from project.local.first_start import create_first_admin, welcome

    prepare_models()
    migrate()
    advance_model_switch()
    print(_READY, end="", flush=True)
    # The admin comes last, so that a start that fails does not use up the only showing of the password.
    if url := sys.stdin.read():
        home = Home.from_environment()
        print(welcome(home, url, create_first_admin(home)))


if __name__ == "__main__":
    try:
        _prepare_and_welcome()
    except Exception as error:
        if not (description := describe(error)):
            raise
        print(description)
        sys.exit(1)
