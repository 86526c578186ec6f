"""Our request handler against Django's WSGI one, in the same web server and with as many threads."""

import contextlib
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.bench import Bench, Report, in_turns, milliseconds, p50
from tests.support.installation import Api, free_port, wait_for

_OPTIONS = {
    "ours": ["--interface=asginl", "project.asgi:application"],
    "Django's": ["--interface=wsgi", "--blocking-threads=8", "--factory", "django.core.wsgi:get_wsgi_application"],
}
_FLOODING_CLIENTS = 32


def compare(bench: Bench) -> Report:
    quiet, _ = bench.loaded(bench.notes[0])
    heavy, _ = bench.loaded(bench.notes[0], text_only=True)
    questions = [query["text"] for query in bench.notes[0].queries]
    first_few = questions[: bench.size(30, 2)]
    with contextlib.ExitStack() as servers:
        ports = {name: servers.enter_context(_web_server(bench, options)) for name, options in _OPTIONS.items()}
        alone = in_turns({name: Api(port, quiet.token).search for name, port in ports.items()}, questions * 3)
        return {
            name: {
                "search p50 ms": p50(alone[name]),
                f"beside another token's {_FLOODING_CLIENTS} clients": _beside_a_flood(port, quiet, heavy, first_few),
            }
            for name, port in ports.items()
        }


def _beside_a_flood(port: int, quiet: Api, heavy: Api, questions: Sequence[str]) -> float:
    done = threading.Event()

    def flood(_: object) -> None:
        client = Api(port, heavy.token)
        while not done.is_set():
            client.search(questions[0])

    with ThreadPoolExecutor(_FLOODING_CLIENTS) as clients:
        floods = clients.map(flood, range(_FLOODING_CLIENTS))
        time.sleep(0.5)
        search = Api(port, quiet.token).search
        times = [milliseconds(search, question) for question in questions]
        done.set()
        list(floods)  # An error ends the benchmark.
    return p50(times)


@contextlib.contextmanager
def _web_server(bench: Bench, options: Sequence[str]) -> Iterator[int]:
    def is_up() -> Any:
        with contextlib.suppress(OSError):
            return Api(port, bench.installation.first_token)("{ viewer { name } }")

    port = free_port()
    command = [sys.executable, "-m", "granian", "--no-ws", "--log-level=error", f"--port={port}", *options]
    with subprocess.Popen(command, env=bench.installation.env) as server:
        try:
            wait_for(is_up)
            yield port
        finally:
            server.terminate()
