"""Installing mem0 beside Teamlore, and talking to it."""

import asyncio
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg
import rattler
import rattler.package_streaming

from apps.providers.embedders import DEFAULT_LOCAL_MODEL
from project.installation.home import Home
from tests.support.installation import Installation

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "benchmarks" / ".work"
PACKAGES = ["mem0ai[nlp]==2.2.1", "psycopg[binary,pool]", "onnxruntime", "tokenizers<1", "huggingface-hub"]


@contextmanager
def mem0_beside(installation: Installation) -> Iterator[Callable[..., Any]]:
    """A function that sends mem0 a request. It keeps its data in the installation's own Postgres."""
    _install()
    server = f"host={Home(installation.home).sockets} user=teamlore"
    with psycopg.connect(f"{server} dbname=postgres", autocommit=True) as connection:
        connection.execute("DROP DATABASE IF EXISTS mem0")
        connection.execute("CREATE DATABASE mem0")
    settings = {
        "MEM0_TELEMETRY": "False",
        "MEM0_DIR": str(installation.home / "mem0"),
        "PYTHONPATH": str(ROOT),
    }
    command: list[str | Path] = [
        WORK / "mem0/bin/python",
        "-m",
        "benchmarks.mem0_peer",
        DEFAULT_LOCAL_MODEL,
        f"{server} dbname=mem0",
    ]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=installation.env | settings, **pipes) as peer:

        def ask(**request: Any) -> Any:
            print(json.dumps(request), file=peer.stdin, flush=True)
            return json.loads(next(iter(peer.stdout or [])))

        yield ask


def _install() -> None:
    done = WORK / "mem0" / ".complete"
    if not done.exists():
        _uv("venv", "--clear", "--python", sys.executable, WORK / "mem0")
        _uv("pip", "install", "--python", WORK / "mem0/bin/python", *PACKAGES)
        asyncio.run(_install_spacy_model())
        done.touch()


def _uv(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


async def _install_spacy_model() -> None:
    """The model alone, from conda-forge, unpacked into mem0's environment."""
    wanted = rattler.MatchSpec("spacy-model-en_core_web_sm 3.8.*")
    [records] = await rattler.Gateway().query(["conda-forge"], ["noarch"], [wanted], recursive=False)
    await rattler.package_streaming.download_and_extract(rattler.Client(), records[0].url, WORK / "spacy-model")
    [site_packages] = (WORK / "mem0").glob("lib/python*/site-packages")
    (site_packages / "spacy-model.pth").write_text(str(WORK / "spacy-model" / "site-packages"))
