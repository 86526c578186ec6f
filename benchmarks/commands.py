"""How long a command takes from its start to its end, which is what an agent's user waits for."""

import json
import secrets
import subprocess
import sys

from benchmarks.bench import Bench, Report, in_turns, p50
from tests.support.installation import TEAMLORE

_TEAM_SIZE = 1000
_RUNS = 40


def start_times(bench: Bench) -> Report:
    """Each command calls a running server. Python may cache its bytecode, as it does once it is installed."""
    environment = bench.installation.env | {"TEAMLORE_TOKEN": bench.team_of(bench.size(_TEAM_SIZE, bench.large)).token}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    folder = str(bench.installation.home)

    def run(*command: str, stdin: str = "") -> None:
        done = subprocess.run(command, input=stdin, env=environment, capture_output=True, text=True, check=True)
        assert not done.stderr, done.stderr

    def hook(prompt: str) -> None:
        event = {"hook_event_name": "UserPromptSubmit", "session_id": secrets.token_hex(), "cwd": folder}
        run(TEAMLORE, "hook", "claude-code", stdin=json.dumps(event | {"prompt": prompt}))

    calls = {
        "python -c pass": lambda _: run(sys.executable, "-c", "pass"),
        "teamlore search": lambda question: run(TEAMLORE, "search", question),
        "the hook": hook,
    }
    times = {name: p50(each) for name, each in in_turns(calls, bench.questions[:_RUNS], block=5).items()}
    return {name: f"{each} ms, ratio {each / times['python -c pass']:.1f}" for name, each in times.items()}
