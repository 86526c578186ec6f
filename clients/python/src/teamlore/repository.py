"""What git knows of a folder: its project's name, its files, and their history."""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from teamlore.errors import Invalid

#: The user's part may hold anything, so it runs to the last @.
_URL = re.compile(r"(?!file:)[a-z+]+://(?:.*@)?(?P<host>\[.*\]|[^/:]+)(?::\d*)?/(?P<path>[^?#]*)", re.IGNORECASE)
#: git@host:owner/name. One letter before the colon is a drive.
_SCP_LIKE = re.compile(r"(?:.*@)?(?P<host>[^/\\:]{2,}):(?!//)(?P<path>.*)")
#: The parts by which a host's SSH and HTTPS addresses differ: GitHub and GitLab on port 443, Azure, Bitbucket Server.
_ONLY_IN_ONE_FORM = re.compile(
    r"^(?:alt)?ssh\.(?=[^/]+\.)|(?<=dev\.azure\.com)/v3(?=/)|/_git(?=/)|/scm(?=/[^/]+/[^/]+$)"
)
#: Git sets these for its own hooks, and they would point every command at that hook's repository.
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_CHANGES = ("--name-status", "--find-renames", "--no-color", "-z")
_STARTS_A_COMMIT = "\x01"


class GitError(Invalid):
    """Git is missing, or refuses the repository."""


@dataclass
class History:
    """By each file's path from the repository's root."""

    #: A file whose content differs from its last commit's has none.
    committed_at: dict[str, datetime] = field(default_factory=dict)
    #: Latest first.
    former_names: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


@dataclass(frozen=True)
class Repository:
    root: Path

    @classmethod
    def containing(cls, path: Path) -> Self | None:
        """The path need not exist yet."""
        path = path.resolve()
        return next((cls(folder) for folder in [path, *path.parents] if _is_a_checkout(folder)), None)

    @cached_property
    def project(self) -> str:
        if "origin" in self._git("remote").split():
            return project_of_remote(self._git("remote", "get-url", "origin").strip())
        # All worktrees share this folder, where each has a root of its own.
        return _name_of_folder(str((self.root / self._git("rev-parse", "--git-common-dir").rstrip("\n")).resolve()))

    @property
    def is_shallow(self) -> bool:
        return self._git("rev-parse", "--is-shallow-repository").strip() == "true"

    def files(self, folder: Path) -> dict[str, bool]:
        """Those that git does not ignore, and for each whether a sparse checkout leaves it off the disk."""
        listed = self._git("ls-files", "-tz", "--cached", "--others", "--exclude-standard", "--full-name", cwd=folder)
        return {entry[2:]: entry[0] == "S" for entry in listed.split("\0") if entry}

    def history(self, endings: Sequence[str]) -> History:
        """Of the whole repository, since a file may have come from any folder."""
        history = History()
        if not self._git("rev-list", "--ignore-missing", "--max-count=1", "HEAD"):
            return history
        files = ["--", *(f":(icase)*{ending}" for ending in endings)]
        uncommitted = self._git("diff", "HEAD", *_CHANGES, *files)
        log = ["log", "--root", "--no-show-signature", f"--format={_STARTS_A_COMMIT}%aI"]
        seen: set[str] = set()
        present_names: dict[str, str] = {}
        for moment, old, new in _changes_in(uncommitted + self._git(*log, *_CHANGES, *files)):
            if moment and new not in seen:
                history.committed_at[new] = moment
            seen.add(new)
            if old != new:
                present_names[old] = present_names.get(new, new)
                history.former_names[present_names[old]].append(old)
        return history

    def _git(self, *arguments: str, cwd: Path | None = None) -> str:
        environment = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=cwd or self.root,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
        except OSError as error:
            raise GitError(f"{self.root} is a git repository, but git cannot be run: {error.strerror}.") from None
        if done.returncode:
            raise GitError(f"Git cannot read {self.root}: {' '.join(os.fsdecode(done.stderr).split())}")
        return os.fsdecode(done.stdout)


def project_of_remote(address: str) -> str:
    """As host/owner/name, whichever protocol the address has, and without its credentials."""
    if not (parts := _URL.match(address) or _SCP_LIKE.fullmatch(address)):
        return _name_of_folder(address)
    name = f"{parts['host'].lower()}/{unquote(parts['path']).strip('/').removesuffix('.git')}"
    return _ONLY_IN_ONE_FORM.sub("", name)


def _name_of_folder(path: str) -> str:
    return re.split(r"[/\\]", path.rstrip("/\\").removesuffix(".git").rstrip("/\\"))[-1]


def _is_a_checkout(folder: Path) -> bool:
    """A worktree and a submodule have a file of this name."""
    return (folder / ".git").is_file() or (folder / ".git" / "HEAD").is_file()


def _changes_in(output: str) -> Iterator[tuple[datetime | None, str, str]]:
    """The time, the path before and the path after, for each change. Those before any commit's line have no time."""
    moment, words = None, iter(output.split("\0"))
    for word in filter(None, map(str.strip, words)):
        if word.startswith(_STARTS_A_COMMIT):
            moment = datetime.fromisoformat(word[1:])
        else:
            old = next(words)
            yield moment, old, next(words) if word.startswith("R") else old
