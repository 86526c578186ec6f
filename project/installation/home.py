"""TEAMLORE_HOME: the folder that holds an installation's data and secrets."""

import hashlib
import json
import os
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from teamlore.locating import CLIENT_FILE, local_home

_LONGEST_SOCKET_FOLDER = 80  # A socket's whole path ends at about 104 bytes.


class SetupError(Exception):
    """Something about this machine that the operator must put right. The message says what, in one line."""


def is_root() -> bool:
    return os.geteuid() == 0


def cache_folder() -> Path:
    """Downloaded programs, shared by every home. Root's must be open to the database's user."""
    default = "/var/cache/teamlore" if is_root() else platformdirs.user_cache_dir("teamlore")
    return Path(os.environ.get("TEAMLORE_CACHE") or default).expanduser().resolve()


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> "Home":
        return cls(local_home())

    @property
    def database(self) -> Path:
        return self.path / "postgres"

    @property
    def sockets(self) -> Path:
        folder = self.path / "sockets"
        # Clients take a comma in a socket's path for a list of hosts, and the broker's URL has its own symbols.
        if len(os.fsencode(folder)) <= _LONGEST_SOCKET_FOLDER and not set(str(folder)) & set(",?#%"):
            return folder
        return Path("/tmp") / f"teamlore-{hashlib.sha256(os.fsencode(self.path)).hexdigest()[:16]}"

    @property
    def broker_socket(self) -> Path:
        return self.sockets / "valkey.sock"

    @property
    def client_file(self) -> Path:
        return self.path / CLIENT_FILE

    def file(self, name: str) -> Path:
        """A path in the home, which exists afterwards."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(f"Cannot make {self.path}: {error.strerror}. Set TEAMLORE_HOME elsewhere.") from error
        if not os.access(self.path, os.W_OK):
            raise SetupError(f"Cannot write to {self.path}. Run as its owner, or set TEAMLORE_HOME elsewhere.")
        return self.path / name

    def secret_key(self) -> str:
        file = self.file("secret_key")
        if not file.exists():
            draft = self._private_draft(secrets.token_urlsafe(50))
            try:
                os.link(draft, file)  # Unlike a rename, this lets the first of two processes win.
            except FileExistsError:
                pass
            finally:
                draft.unlink()
        return file.read_text().strip()

    def replace_secret_key(self, key: str) -> None:
        self._private_draft(key).replace(self.file("secret_key"))

    def read_client_settings(self) -> dict[str, str]:
        return json.loads(self.client_file.read_text()) if self.client_file.exists() else {}

    def update_client_settings(self, **settings: str) -> None:
        """Keep the URL and a token for the command line and clients on this machine."""
        self._private_draft(json.dumps(self.read_client_settings() | settings, indent=2)).replace(self.client_file)

    def _private_draft(self, text: str) -> Path:
        with tempfile.NamedTemporaryFile("w", dir=self.path, delete=False) as draft:  # Readable by its owner only.
            draft.write(f"{text}\n")
            draft.flush()
            os.fsync(draft.fileno())
        return Path(draft.name)
