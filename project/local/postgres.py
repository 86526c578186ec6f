"""The local PostgreSQL. The first process that needs it starts it, and the last one to leave stops it."""

import contextlib
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import psycopg

from project.installation.home import Home, SetupError
from project.local.accounts import as_server_user, make_private_folder, require_reachable
from project.local.locks import FileLock
from project.local.programs import POSTGRES

_START_SECONDS = 300  # Recovery after a crash replays the log first.
_STOP_SECONDS = 60
_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "unix_socket_permissions": "0700",
    "fsync": "on",
    "max_connections": "200",
    "shared_buffers": "256MB",
    "work_mem": "16MB",
    "max_wal_size": "2GB",
    "random_page_cost": "1.1",
    "autovacuum_naptime": "10s",
    "log_checkpoints": "off",
    # A failed statement, and the detail of its error, can hold a memory's text.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}


class LocalPostgres:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._log = home.path / "postgres.log"
        self._use: FileLock | None = None
        self._user_pid = 0
        self._child: subprocess.Popen[bytes] | None = None

    def acquire(self) -> None:
        """Start the server if need be, and keep it running until `release`."""
        with FileLock(self._home.file("postgres.lock")):
            if self._use is None:
                self._use, self._user_pid = FileLock(self._home.file("postgres.users")), os.getpid()
                self._use.share()
            if not self.is_running():
                self._start()
            self._wait_until_ready()

    def release(self) -> None:
        if self._use is None or self._user_pid != os.getpid():
            return
        with FileLock(self._home.file("postgres.lock")):
            if self._use.try_alone() and (server := self._server()):
                server.send_signal(signal.SIGINT)  # Its fast shutdown, which is a clean one.
                deadline = time.monotonic() + _STOP_SECONDS
                while self.is_running() and time.monotonic() < deadline:
                    time.sleep(0.02)
            self._use.close()
            self._use = None

    def is_running(self) -> bool:
        if self._child:
            self._child.poll()  # Until it is reaped, a dead server's pid looks taken to the next one.
        return self._server() is not None

    def _server(self) -> psutil.Process | None:
        with contextlib.suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int((self._home.database / "postmaster.pid").read_text().partition("\n")[0]))
            if self._is_ours(process):  # After a reboot the pid may be anyone's.
                return process
        return None

    def _is_ours(self, process: psutil.Process) -> bool:
        try:
            return process.name() == "postgres" and Path(process.cwd()) == self._home.database
        except psutil.AccessDenied:
            # In a container, even root may not look into another user's process, but its arguments are public.
            return str(self._home.database) in process.cmdline()

    def _start(self) -> None:
        program = POSTGRES.program("postgres")
        require_reachable(self._home, program, "TEAMLORE_CACHE")
        make_private_folder(self._home, self._home.sockets)
        if not self._home.database.exists():
            self._create_cluster()
        self._remove_stale_locks()
        settings = _SETTINGS | {"unix_socket_directories": f'"{self._home.sockets}"'}
        command = [str(program), "-D", str(self._home.database), *(f"--{k}={v}" for k, v in settings.items())]
        with os.fdopen(os.open(self._log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "wb") as log:
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                env={"LC_ALL": "C"},
                start_new_session=True,
                **as_server_user(self._home),
            )

    def _remove_stale_locks(self) -> None:
        """A lock file from a crash stops Postgres from starting if another process now has the pid in it."""
        if self._server() is None:
            for file in (self._home.database / "postmaster.pid", self._home.sockets / ".s.PGSQL.5432.lock"):
                file.unlink(missing_ok=True)

    def _create_cluster(self) -> None:
        draft = self._home.path / "postgres.new"  # Renamed once whole, so an interrupted start leaves no half.
        shutil.rmtree(draft, ignore_errors=True)
        make_private_folder(self._home, draft)
        options = ["--username=teamlore", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        unicode_rules = ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        self._run([POSTGRES.program("initdb"), *options, *unicode_rules, draft])
        self._run([POSTGRES.program("postgres"), "--single", "-D", draft, "postgres"], "CREATE DATABASE teamlore")
        draft.rename(self._home.database)

    def _run(self, command: list[Path | str], script: str = "") -> None:
        account = as_server_user(self._home)
        done = subprocess.run(command, input=script, capture_output=True, text=True, cwd="/", env={}, **account)
        if done.returncode:
            raise SetupError(f"Could not create the database: {' '.join(done.stderr.split())}")

    def _wait_until_ready(self) -> None:
        started = time.monotonic()
        while time.monotonic() < started + _START_SECONDS:
            try:
                psycopg.connect(host=str(self._home.sockets), port=5432, user="teamlore", dbname="postgres").close()
            except psycopg.OperationalError:
                if not self.is_running() and not (self._child and self._child.returncode is None):
                    # A killed server's backends take a moment to notice, and block a new one until they do.
                    if time.monotonic() > started + 10:
                        break
                    time.sleep(0.5)
                    self._start()
                time.sleep(0.02)
            else:
                return
        last_line = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
        raise SetupError(f"PostgreSQL did not start. {self._log} ends with: {last_line}")
