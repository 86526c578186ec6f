"""How each of `serve`'s children is run."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings

from project.installation.home import Home, SetupError
from project.local.accounts import as_server_user, make_private_folder, require_reachable
from project.local.children import Child
from project.local.programs import VALKEY

_CELERY = [sys.executable, "-m", "celery", "--app=project.celery", "--quiet"]
_SLOW_WORKER_THREADS = 8


def broker(home: Home) -> Child:
    program = VALKEY.program("valkey-server")
    require_reachable(home, program, "TEAMLORE_CACHE")
    make_private_folder(home, home.sockets)
    options = {
        "port": "0",
        "unixsocket": str(home.broker_socket),
        "unixsocketperm": "700",
        "save": "",  # Postgres records all work, so the broker keeps nothing.
        "dir": str(home.sockets),
        "set-proc-title": "no",
        "loglevel": "warning",
    }
    command = [str(program), *(word for name, value in options.items() for word in (f"--{name}", value))]
    return Child("broker", command, home, {"LC_ALL": "C"}, {"stdout": subprocess.DEVNULL, **as_server_user(home)})


def worker(home: Home, queues: str = "quick") -> Child:
    return _worker("worker", home, queues, f"--concurrency={settings.TEAMLORE_WORKERS}")


def slow_worker(home: Home) -> Child:
    # Threads will do: most of its time goes on waiting for a child process or a language model.
    return _worker("slow worker", home, "slow", f"--concurrency={_SLOW_WORKER_THREADS}", "--pool=threads")


def _worker(name: str, home: Home, queue: str, *options: str) -> Child:
    command = [*_CELERY, "worker", "--queues", queue, *options, "--without-mingle", "--without-gossip"]
    quiet_as_root = {"C_FORCE_ROOT": "1", "PYTHONWARNINGS": "ignore:You're running the worker with superuser"}
    return Child(name, [*command, "--without-heartbeat"], home, quiet_as_root, {"stdout": subprocess.DEVNULL})


def scheduler(home: Home) -> Child:
    return Child(
        "scheduler", [sys.executable, "-m", "project.local.scheduler"], home, options={"stdout": subprocess.DEVNULL}
    )


def web(home: Home, host: str, address: str, port: int) -> Child:
    options = [f"--host={address}", f"--port={port}", f"--workers={settings.TEAMLORE_WEB_WORKERS}"]
    command = [sys.executable, "-m", "project.local.granian", "--interface=asginl", "--no-ws", *options]
    command += ["--log-level=error", "--respawn-failed-workers", "--workers-kill-timeout=5", "project.asgi:application"]
    # Someone who listens beyond loopback and names no hosts means to be reached by any name.
    hosts = host if address.startswith("127.") or address == "::1" else "*"
    return Child(
        "web server",
        command,
        home,
        {"TEAMLORE_ALLOWED_HOSTS": os.environ.get("TEAMLORE_ALLOWED_HOSTS") or hosts},
    )


def free_address(host: str, port: int) -> str:
    with claimed_address(host, port) as address:
        return address


@contextmanager
def claimed_address(host: str, port: int) -> Iterator[str]:
    """Keep a port from any other `serve`.

    The web server's processes share their TCP port, and would share it with another server's. So the claim is the UDP
    port of the same number: only one process can hold that, and it is let go however the process ends.
    """
    with ExitStack() as held:
        try:
            found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
            held.enter_context(socket.socket(family, socket.SOCK_DGRAM)).bind(address)
            socket.create_server(address, family=family).close()
        except OSError as error:
            cause = (error.strerror or str(error)).partition(" (")[0]
            raise SetupError(f"Cannot listen on {host}:{port}: {cause}. Choose another --host or --port.") from error
        yield str(address[0])


def connections_needed() -> int:
    """The database connections that `serve`'s children keep open: one for each web thread and each worker."""
    web_threads: int = settings.TEAMLORE_WEB_WORKERS * settings.TEAMLORE_WEB_THREADS
    embedding_workers: int = settings.TEAMLORE_WORKERS
    return web_threads + embedding_workers + _SLOW_WORKER_THREADS
