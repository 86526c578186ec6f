"""Against a real PgBouncer, and a real Valkey that speaks only TLS."""

import contextlib
import os
import shutil
import subprocess

import pytest

from project.installation.home import Home
from project.local.accounts import as_server_user
from project.local.postgres import LocalPostgres
from project.local.programs import VALKEY
from tests.support.installation import Installation, free_port, new_home, run, wait_for

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def certificate(folder, name):
    files = folder / f"{name}.crt", folder / f"{name}.key"
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, "-out", files[0], "-keyout", files[1])
    return files


@pytest.fixture
def valkey(tmp_path):
    port, (own, key) = free_port(), certificate(tmp_path, "own")
    tls = ["--tls-port", port, "--tls-cert-file", own, "--tls-key-file", key, "--tls-auth-clients", "no"]
    with running(VALKEY.program("valkey-server"), "--bind", "127.0.0.1", "--port", 0, "--save", "", *tls):
        yield f"valkeys://localhost:{port}/0?ssl_ca_certs={own}"


@pytest.fixture
def pooled(served):
    if not (PGBOUNCER or os.environ.get("CI")):
        pytest.skip("PgBouncer is not installed.")
    served.sql("CREATE DATABASE pooled")
    folder, port = new_home(), free_port()
    folder.chmod(0o755)
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\npooled = host={served.home}/sockets user=teamlore\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
        f"listen_port = {port}\nauth_type = any\npool_mode = session\ndefault_pool_size = 50\nunix_socket_dir =\n"
    )
    with running(PGBOUNCER, "-q", folder / "pgbouncer.ini", **as_server_user(Home(served.home))):
        yield f"postgres://teamlore@127.0.0.1:{port}/pooled"
    served.sql("DROP DATABASE pooled WITH (FORCE)")
    shutil.rmtree(folder)


def test_it_works_through_a_pooler_and_over_tls(pooled, valkey):
    with Installation(
        DATABASE_URL=pooled, REDIS_URL=valkey, TEAMLORE_WEB_WORKERS="1", TEAMLORE_WORKERS="1"
    ) as installation:
        api = installation.start().api("team")
        api.store([{"content": "Refunds take five days"}])
        api.wait_until_indexed()

        assert api.search("money back", "SEMANTIC")
        wait_for(lambda: installation.health()["status"] == "ok")
        script = "from apps.core.database import fetch; print(fetch('SHOW jit'), fetch('SHOW hnsw.ef_search'))"
        assert "[('off',)] [('100',)]" in installation.run("manage", "shell", "-c", script).stdout


def test_neither_library_trusts_a_certificate_that_is_not_the_hosts(valkey, tmp_path):
    script = """
from apps.core import broker
from project.celery import app
for connect in (broker.client().ping, lambda: app.connection().default_channel.client.ping()):
    try:
        connect()
    except Exception as error:
        print("CERTIFICATE_VERIFY_FAILED" in str(error))
"""
    stranger = f"{valkey.partition('=')[0]}={certificate(tmp_path, 'stranger')[0]}"
    for url in (stranger, valkey.replace("localhost", "127.0.0.1")):
        with Installation(REDIS_URL=url) as installation:
            assert installation.run("manage", "shell", "-v0", "-c", script).stdout == "True\nTrue\n"


def test_migrating_without_the_right_to_create_the_extension_gives_one_line(served):
    served.sql("CREATE ROLE plain LOGIN")
    served.sql("CREATE DATABASE plain OWNER plain")

    with Installation(DATABASE_URL=f"postgres://plain@/plain?host={served.home}/sockets") as installation:
        [line] = installation.run("migrate").stderr.splitlines()

    assert "as a superuser run CREATE EXTENSION vector; in plain" in line


def test_a_crashed_servers_pid_that_another_process_now_has_stops_nothing():
    home = Home(new_home())
    postgres = LocalPostgres(home)
    postgres.acquire()
    locks = [home.database / "postmaster.pid", home.sockets / ".s.PGSQL.5432.lock"]
    contents, owner = [file.read_text() for file in locks], locks[0].stat().st_uid
    postgres.release()

    with running("sleep", 60, **as_server_user(home)) as other:
        for file, content in zip(locks, contents, strict=True):
            file.write_text(f"{other.pid}\n" + content.partition("\n")[2])
            os.chown(file, owner, -1)
        postgres.acquire()

        assert (postgres.is_running(), other.poll()) == (True, None)
    postgres.release()
    shutil.rmtree(home.path)
