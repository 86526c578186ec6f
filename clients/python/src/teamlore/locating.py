"""Finding the server: as told, from the environment, or the one on this machine."""

import json
import os
import warnings
from pathlib import Path

import platformdirs

from teamlore.errors import Unauthenticated

CLIENT_FILE = "client.json"


def local_home() -> Path:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    default = "/var/lib/teamlore" if is_root else platformdirs.user_data_dir("teamlore")
    return Path(os.environ.get("TEAMLORE_HOME") or default).expanduser().resolve()


def locate(url: str | None, token: str | None) -> tuple[str, str]:
    url = (url or os.environ.get("TEAMLORE_URL", "")).rstrip("/")
    is_empty = token == ""  # As a shell passes a variable that is not set.
    token = token or os.environ.get("TEAMLORE_TOKEN", "")
    if not (url and token) and (file := local_home() / CLIENT_FILE).exists():
        local = json.loads(file.read_text())
        url = url or local.get("url", "")
        if not token and url == local.get("url"):  # The local token is an admin's, and goes to no other server.
            token = local.get("token", "")
            if is_empty and token:
                warnings.warn("The token given is empty, so this machine's first admin token is used.", stacklevel=3)
    if url and not token:
        raise Unauthenticated(f"{url} needs a token. Pass one, or set TEAMLORE_TOKEN.")
    if not url:
        raise Unauthenticated("Set TEAMLORE_URL and TEAMLORE_TOKEN, or run `teamlore serve` on this machine.")
    return url, token.strip()
