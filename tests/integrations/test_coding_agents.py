"""The guide's own commands, and the settings that `teamlore setup` writes."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

from tests.support.git import Checkout
from tests.support.installation import TEAMLORE, run
from tests.support.manual import examples

NOTE = "The integration tests need `make services` to be run first."


class Machine:
    """A developer's, with a home folder of its own."""

    def __init__(self, home, environment):
        home.mkdir()
        kept = {name: value for name, value in environment.items() if not name.startswith(("XDG_", "CLAUDE_"))}
        self.home = home
        self.env = kept | {"HOME": str(home), "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        self.hooks_file, self.servers_file = home / ".claude/settings.json", home / ".claude.json"

    def shell(self, script, cwd=None, stdin=""):
        return run("bash", "-ec", script, cwd=cwd or self.home, env=self.env, input=stdin)

    def commands(self, event):
        groups = json.loads(self.hooks_file.read_bytes())["hooks"][event]
        return [hook["command"] for group in groups for hook in group["hooks"]]

    def hook(self, checkout, name, **event):
        event |= {"hook_event_name": name, "session_id": checkout.path.name, "cwd": str(checkout.path)}
        return self.shell(f"{self.commands(name)[0]} --deadline 60", checkout.path, json.dumps(event))

    def call_tool(self, checkout, name, **arguments):
        entry = json.loads(self.servers_file.read_text())["mcpServers"]["teamlore"]
        server = StdioServerParameters(command=entry["command"], args=entry["args"], env=self.env, cwd=checkout.path)

        async def call():
            async with Client(server) as client:
                assert not (await client.call_tool(name, arguments)).is_error

        anyio.run(call)


@pytest.fixture
def machine(tmp_path, environment):
    return Machine(tmp_path / "home", environment)


def test_the_guide_takes_what_one_agent_learns_to_a_colleagues(served, tmp_path):
    make_tokens, sync, connect_first, add_rule, connect_second, ask = examples("coding-agents.md", "sh")
    names = ["FIRST_TOKEN", "SECOND_TOKEN", "CI_TOKEN"]
    printed = Machine(tmp_path / "server", served.env).shell(f"{make_tokens}\necho ${' $'.join(names)}")
    tokens = printed.splitlines()[-1].split()
    given = dict(zip(names, tokens, strict=True)) | {"URL": served.url, "TEAMLORE_HOME": str(tmp_path / "none")}
    first, second = (Machine(tmp_path / name, served.env | given) for name in ("first", "second"))
    theirs = Checkout(first.home / "shop", "git@github.com:acme/shop.git")
    theirs.commit({"docs/deploying.md": "# Deploying\n\nDeploy with the release script, on Tuesdays."})
    ours = Checkout(second.home / "shop-main", "https://github.com/acme/shop")
    ours.write("calendar.py", "raise SystemExit('Imported')")
    blog = Checkout(second.home / "blog", "https://github.com/acme/blog")

    first.shell(sync + connect_first, theirs.path)
    first.call_tool(theirs, "memory_add", content=NOTE)
    first.shell(add_rule)
    second.shell(connect_second)

    assert "make services" in second.shell(ask, ours.path)
    assert "make services" in second.hook(ours, "UserPromptSubmit", prompt="Run the integration tests")
    assert "Tuesdays" in second.hook(ours, "UserPromptSubmit", prompt="How do we deploy a release?")
    editing = {"tool_name": "Edit", "tool_input": {"file_path": str(ours.path / "src/billing/vat.py")}}
    assert "whole cents" in second.hook(ours, "PostToolUse", **editing)
    assert second.hook(blog, "UserPromptSubmit", prompt="Run the integration tests") == ""


def test_setup_keeps_what_is_there_and_changes_nothing_the_second_time(machine, token):
    old = "python -m teamlore hook claude-code --token tl_old --tag 'a b' --learn 2>>\"$HOME/log\""
    hooks = {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": each} for each in ("lint", old)]}]}
    machine.hooks_file.parent.mkdir()
    (machine.home / "dotfile.json").write_text(json.dumps({"model": "é", "hooks": hooks}), "utf-8-sig")
    machine.hooks_file.symlink_to(machine.home / "dotfile.json")
    machine.servers_file.write_text(json.dumps({"mcpServers": {"other": {"env": {"KEY": "theirs"}}}}))

    planned = machine.shell("teamlore setup claude-code --dry-run")
    assert machine.commands("UserPromptSubmit") == ["lint", old]
    shown = machine.shell("teamlore setup claude-code")

    others, ours = machine.commands("UserPromptSubmit")
    assert others == "lint"
    assert shlex.split(ours)[1:5] == ["-P", "-E", "-m", "teamlore"]
    assert ours.endswith(" --tag 'a b' --learn 2>>\"$HOME/log\"")
    assert machine.commands("Stop") == [ours]
    assert json.loads((machine.home / "dotfile.json").read_text())["model"] == "é"
    assert json.loads(machine.servers_file.read_text())["mcpServers"].keys() == {"other", "teamlore"}
    assert shown.startswith(planned.removesuffix("Nothing was changed.\n"))
    assert [word for word in (token, "tl_old", "theirs") if word in shown + machine.hooks_file.read_text()] == []
    assert "right already" in machine.shell("teamlore setup claude-code")


@pytest.mark.parametrize(
    ("settings", "options", "cause"),
    [("{,}", [], "is not JSON"), ('{"hooks": []}', [], "has no dict at hooks"), ("{}", ["--token", "tl_no"], "token")],
)
def test_setup_changes_nothing_where_something_is_wrong(machine, settings, options, cause):
    machine.hooks_file.parent.mkdir()
    machine.hooks_file.write_text(settings)

    done = subprocess.run([TEAMLORE, "setup", "claude-code", *options], env=machine.env, capture_output=True, text=True)

    assert done.returncode == 1
    assert cause in done.stderr
    assert [path for path in machine.home.rglob("*") if path.is_file()] == [machine.hooks_file]
    assert machine.hooks_file.read_text() == settings
