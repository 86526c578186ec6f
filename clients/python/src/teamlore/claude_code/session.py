"""What one run of the hook leaves for the next, in a file for each session."""

import contextlib
import hashlib
import json
import os
import tempfile
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

import platformdirs
from filelock import FileLock

_MOST_MARKS = 5000
_RECENT_TURNS = 8
CHARACTERS_OF_A_TURN = 500
_KEPT_SECONDS = 30 * 24 * 3600


@dataclass
class Prompt:
    """One whose turn has not ended. Another hook may have blocked it."""

    id: str
    #: Only its start, unless the hook learns. Blank where it is not the user's.
    text: str
    #: Of what was told with it.
    marks: list[str] = field(default_factory=list)


@dataclass
class Session:
    marks: list[str] = field(default_factory=list)
    #: The starts of the last turns, oldest first. They tell the server what a follow-up is about.
    recent: list[dict[str, str]] = field(default_factory=list)
    open_prompts: list[Prompt] = field(default_factory=list)

    def add_marks(self, marks: list[str]) -> None:
        self.marks = [*self.marks, *marks][-_MOST_MARKS:]

    def add_turn(self, role: str, text: str) -> None:
        if text and [_turn(role, text)] != self.recent[-1:]:
            self.recent = [*self.recent, _turn(role, text)][-_RECENT_TURNS:]

    def forget(self, blocked: Prompt) -> None:
        """The model saw neither the prompt nor what was told with it."""
        self.open_prompts.remove(blocked)
        self.marks = [mark for mark in self.marks if mark not in blocked.marks]
        self.recent = [turn for turn in self.recent if turn != _turn("user", blocked.text)]


class SessionFile:
    def __init__(self, *key: object) -> None:
        self._path = _path_for(*key)

    @contextlib.contextmanager
    def locked(self) -> Iterator[Session]:
        """Claude Code reads several files at once, and each starts a hook."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._path.with_suffix(".lock")):
            yield self._load()

    def save(self, session: Session) -> None:
        with tempfile.NamedTemporaryFile("w", dir=self._path.parent, delete=False) as draft:  # Only its owner reads it.
            json.dump(asdict(session), draft)
        Path(draft.name).replace(self._path)

    def _load(self) -> Session:
        try:
            saved = json.loads(self._path.read_bytes())
            return Session(saved["marks"], saved["recent"], [Prompt(**each) for each in saved["open_prompts"]])
        except (OSError, ValueError, TypeError, KeyError):  # At worst, something is told twice.
            return Session()


def is_first_time(session_id: str, subject: str) -> bool:
    """True once for each subject in a session, and always where that cannot be recorded."""
    marker = _path_for(session_id, subject).with_suffix(".said")
    try:
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch(exist_ok=False)
    except OSError:
        return not os.path.lexists(marker)
    return True


def remove_old_sessions() -> None:
    for file in _folder().glob("*"):
        with contextlib.suppress(OSError):
            if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                file.unlink()


def _turn(role: str, text: str) -> dict[str, str]:
    return {"role": role, "content": text[:CHARACTERS_OF_A_TURN]}


def _path_for(*key: object) -> Path:
    return _folder() / hashlib.sha256(json.dumps(key).encode()).hexdigest()


def _folder() -> Path:
    return platformdirs.user_cache_path("teamlore") / "claude-code"
