"""A real installation in a folder of its own, driven as a user would: by command line and HTTP."""

import contextlib
import http.client
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import psycopg

from tests.support.resident_command import ResidentCommand

TEAMLORE = str(Path(sys.executable).with_name("teamlore"))
SETTINGS_OF_THE_SHELL = (
    "DATABASE_URL",
    "REDIS_URL",
    "TEAMLORE_CONTEXT_FLOOR",
    "TEAMLORE_EMBEDDER",
    "TEAMLORE_POOLING",
    "TEAMLORE_QUERY_PREFIX",
    "TEAMLORE_PASSAGE_PREFIX",
    "TEAMLORE_LLM",
    "TEAMLORE_URL",
    "TEAMLORE_TOKEN",
)


def new_home():
    # Not pytest's tmp_path: under root, Postgres runs as a user who cannot enter that.
    return Path(tempfile.mkdtemp(prefix="teamlore-", dir="/tmp")).resolve()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=60, every=None):
    """Asking takes processor time from what is waited for. So without `every`, the pauses grow with the wait."""
    started = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - started
        if waited > seconds:
            raise TimeoutError(f"Waited {seconds} s for {condition}")
        time.sleep(every or min(0.1 + waited / 10, 1))
    return result


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class ApiError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["extensions"]["code"]


def first_field(reply):
    if reply.get("errors"):
        raise ApiError(reply["errors"][0])
    return next(iter(reply["data"].values()))


class Api:
    """One token's keep-alive connection to /graphql."""

    def __init__(self, port, token):
        self.port, self.token = port, token
        self.end_user = self.project = None
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
        self._used_at = 0.0

    def __call__(self, document, **variables):
        if time.monotonic() - self._used_at > 1:
            self._connection.close()
        self._used_at = 0.0
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {self.token}"}
        if self.end_user:
            headers["Teamlore-End-User"] = self.end_user
        if self.project:
            headers["Teamlore-Project"] = self.project
        self._connection.request("POST", "/graphql", json.dumps({"query": document, "variables": variables}), headers)
        reply = json.load(self._connection.getresponse())
        self._used_at = time.monotonic()
        return first_field(reply)

    def another(self):
        return Api(self.port, self.token)

    def store(self, inputs):
        document = "mutation($inputs: [MemoryInput!]!) { storeMemories(inputs: $inputs) { memory { id } } }"
        batches = (inputs[start : start + 500] for start in range(0, len(inputs), 500))
        return [row["memory"]["id"] for batch in batches for row in self(document, inputs=batch)]

    def search(self, query, mode="HYBRID"):
        document = """query($query: String!, $mode: SearchMode!) {
            searchMemories(query: $query, mode: $mode) { score memory { id content } }
        }"""
        return [hit["memory"] for hit in self(document, query=query, mode=mode)]

    def wait_until_indexed(self, seconds=90, every=None):
        wait_for(lambda: not self("{ memoryStats { pending } }")["pending"], seconds, every)


class Installation:
    def __init__(self, home=None, **environment):
        self.home = home or new_home()
        self._is_temporary = home is None
        self.port = free_port()
        self.environment = environment
        self.process = None
        self._resident = None
        self._log = Path(tempfile.mkstemp(suffix=".log")[1])

    @property
    def env(self):
        inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS_OF_THE_SHELL}
        own = {"TEAMLORE_HOME": str(self.home), "DJANGO_SETTINGS_MODULE": "project.settings"}
        return inherited | own | self.environment

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def output(self):
        return self._log.read_text()

    def run(self, *arguments, stdin=""):
        command = [TEAMLORE, *map(str, arguments)]
        return subprocess.run(command, env=self.env, input=stdin, capture_output=True, text=True, timeout=600)

    def arrange(self, *arguments, stdin=""):
        """The output of a command that is not itself under test, and must succeed."""
        if self._resident:
            return self._resident(arguments, stdin)
        return run(TEAMLORE, *arguments, env=self.env, input=stdin)

    def api(self, team, role="agent"):
        return Api(self.port, self.arrange("token", "create", "--team", team, "--role", role).strip())

    def start(self):
        with self._log.open("w") as log:
            command = [TEAMLORE, "serve", "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)
        wait_for(lambda: "Ctrl-C stops it" in self.output or self.process.poll() is not None, 600, every=0.1)
        assert self.process.poll() is None, self.output
        return self

    def keep_command_loaded(self):
        """For a server that many tests share. The local Postgres then runs until `stop`."""
        self._resident = ResidentCommand(self.env)
        return self

    def stop(self):
        if self._resident:
            self._resident.close()
        if self.process:
            self.process.terminate()
            self.process.wait(90)

    def processes(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def own_processes(self):
        """Those that we may look into."""
        return [process for process in self.processes() if process.uids().real == os.getuid()]

    def child(self, name):
        for process in psutil.Process(self.process.pid).children():
            with contextlib.suppress(psutil.NoSuchProcess):
                if name in [Path(word).name.rpartition(".")[2] for word in process.cmdline()]:
                    return process
        return None

    @property
    def first_token(self):
        return json.loads((self.home / "client.json").read_text())["token"]

    def connect(self):
        return psycopg.connect(host=str(self.home / "sockets"), user="teamlore", autocommit=True)

    def sql(self, statement):
        with self.connect() as database:
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description is not None else None

    def health(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=20)
        try:
            connection.request("GET", "/healthz")
            return json.load(connection.getresponse())
        except OSError:
            return {}
        finally:
            connection.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        if self._is_temporary:
            shutil.rmtree(self.home, ignore_errors=True)
        self._log.unlink()
