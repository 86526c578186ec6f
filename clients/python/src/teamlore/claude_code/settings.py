"""Adding the hooks and the MCP server to a user's settings for Claude Code, beside whatever those hold."""

import difflib
import json
import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from teamlore.claude_code.events import FILE_TOOLS
from teamlore.errors import Invalid

#: -P keeps the current folder off Python's path, and -E ignores PYTHONPATH. So no file of a repository is imported.
LAUNCHER = [sys.executable, "-P", "-E", "-m", "teamlore"]
_HOOK_COMMAND = re.compile(r"(?P<variables>(?:\w+=\S* +)*).*teamlore\S* +hook +claude-code(?P<options>.*)", re.DOTALL)
_MATCHERS = {"SessionStart": None, "UserPromptSubmit": None, "PostToolUse": "|".join(FILE_TOOLS)}
#: These need the Stop hook too.
_OPTIONS_FOR_REPLIES = re.compile(r"--learn\b|--with-replies\b")
_TOKEN = re.compile(r"\btl_\w+")

#: An option and its value. True is a flag, and None takes the option away.
Options = Mapping[str, str | bool | None]


def config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def hooks_file() -> Path:
    return config_folder() / "settings.json"


def servers_file() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.content = json.loads(path.read_bytes().strip() or "{}") if path.exists() else {}
        except ValueError as error:
            raise Invalid(f"{path} is not JSON: {error}. Correct it first. Nothing was changed.") from None
        self._as_read = self._text()

    def part(self, kind: type, *keys: str) -> Any:
        """The object or list under these keys, which is made if it is missing."""
        found = self.content
        for depth, key in enumerate(keys, 1):
            empty = kind() if depth == len(keys) else {}
            found = found.setdefault(key, empty) if isinstance(found, dict) else None
        if not isinstance(found, kind):
            raise Invalid(f"{self.path} has no {kind.__name__} at {'.'.join(keys)}. Nothing was changed.")
        return found

    def changes(self) -> list[str]:
        """The lines that differ, and none around them, since those may hold other programs' secrets."""
        lines = difflib.unified_diff(self._as_read.splitlines(), self._text().splitlines(), n=0, lineterm="")
        return [_TOKEN.sub("tl_...", line) for line in list(lines)[2:] if not line.startswith("@@")]

    def save(self) -> None:
        write_privately(self.path, self._text(), keep_mode=True)

    def _text(self) -> str:
        return json.dumps(self.content, indent=2, ensure_ascii=False) + "\n"


def write_privately(path: Path, text: str, *, keep_mode: bool = False) -> None:
    """All or nothing. A link stays a link, since settings are often kept in a repository of dotfiles."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=target.parent, delete=False) as draft:
        draft.write(text.encode(errors="backslashreplace"))
    if keep_mode and target.exists():
        shutil.copymode(target, draft.name)
    Path(draft.name).replace(target)


def has_hooks(settings: SettingsFile) -> bool:
    return any(_own_hooks(settings, "UserPromptSubmit"))


def add_hooks(settings: SettingsFile, options: Options) -> None:
    """A hook of Teamlore's that is there already keeps its own options, and the new ones get those of the prompt's."""
    for event in list(settings.part(dict, "hooks")):
        for hook in _own_hooks(settings, event):
            hook["command"] = _hook_command(hook["command"], options)
    model = next(_own_hooks(settings, "UserPromptSubmit"), None)
    command = model["command"] if model else _hook_command("teamlore hook claude-code", options)
    for event, matcher in (_MATCHERS | ({"Stop": None} if _OPTIONS_FOR_REPLIES.search(command) else {})).items():
        if not any(_own_hooks(settings, event)):
            group = {"matcher": matcher} if matcher else {}
            settings.part(list, "hooks", event).append(group | {"hooks": [{"type": "command", "command": command}]})


def add_server(settings: SettingsFile, options: Options) -> bool:
    """False where `teamlore` names a server that is set up in some other way, which stays as it is."""
    entry = settings.part(dict, "mcpServers", "teamlore")
    arguments = entry.get("args", []) if entry else ["mcp", "--tools", "core"]
    if "mcp" not in arguments:
        return False
    own = _with_options(shlex.join(arguments[arguments.index("mcp") + 1 :]), options)
    entry.update(type="stdio", command=LAUNCHER[0], args=[*LAUNCHER[1:], "mcp", *shlex.split(own)])
    return True


def folders_with_own_server(settings: SettingsFile) -> list[str]:
    """`claude mcp add` makes a server for one folder, which there takes the place of the user's."""
    folders = settings.content.get("projects")
    entries = folders.items() if isinstance(folders, dict) else []
    return [folder for folder, own in entries if isinstance(own, dict) and "teamlore" in (own.get("mcpServers") or {})]


def _own_hooks(settings: SettingsFile, event: str) -> Iterator[dict[str, Any]]:
    for group in settings.part(list, "hooks", event):
        for hook in _listed(group.get("hooks") if isinstance(group, dict) else None):
            if isinstance(hook, dict) and _HOOK_COMMAND.fullmatch(str(hook.get("command"))):
                yield hook


def _listed(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list) else []


def _hook_command(existing: str, options: Options) -> str:
    parts = _HOOK_COMMAND.fullmatch(existing)
    assert parts
    own = _with_options(parts["options"], options)
    return f"{parts['variables']}{shlex.join(LAUNCHER)} hook claude-code {own}".strip()


def _with_options(existing: str, options: Options) -> str:
    """The rest of a command line stays as it is written, since it may use the shell."""
    words = []
    for name, value in options.items():
        its_value = "" if value is True else r"""[ =](?:'[^']*'|"[^"]*"|\S)+"""
        existing = re.sub(rf"(?:^| +){name}{its_value}(?= |$)", "", existing)
        words += [] if value is None else [name] if value is True else [name, str(value)]
    return f"{shlex.join(words)} {existing.strip()}".strip()
