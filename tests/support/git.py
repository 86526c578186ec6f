"""Real git repositories, made the same way whatever the user's own settings."""

import os

from tests.support.installation import run

_IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]


class Checkout:
    def __init__(self, path, remote=None):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)
        self.git("init")
        if remote:
            self.git("remote", "add", "origin", remote)

    def git(self, *arguments, **environment):
        return run("git", *_IDENTITY, *arguments, cwd=self.path, env=os.environ | environment)

    def write(self, name, content):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files=None, year=2024):
        for name, content in (files or {}).items():
            self.write(name, content)
        self.git("add", "--all")
        date = f"{year}-03-01T12:00:00Z"
        self.git("commit", "--allow-empty", "-m", "Change", GIT_AUTHOR_DATE=date, GIT_COMMITTER_DATE=date)
