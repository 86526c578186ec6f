"""The user that the local servers run as. PostgreSQL refuses root."""

import os
import pwd
import stat
from pathlib import Path
from typing import Any

from project.installation.home import Home, SetupError, is_root


def server_account(home: Home) -> pwd.struct_passwd | None:
    """The account that PostgreSQL and Valkey run as, or None if that is our own."""
    if not is_root():
        return None
    if home.database.exists() and (owner := home.database.stat().st_uid):
        return pwd.getpwuid(owner)
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


def as_server_user(home: Home) -> dict[str, Any]:
    """The arguments that make `subprocess` run a program as the servers' account."""
    account = server_account(home)
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []} if account else {}


def make_private_folder(home: Home, folder: Path) -> None:
    """A folder that only the servers' user can enter."""
    account = server_account(home)
    if account:
        home.file("").chmod(stat.S_IMODE(home.path.stat().st_mode) | stat.S_IXGRP | stat.S_IXOTH)
        require_reachable(home, folder, "TEAMLORE_HOME")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid not in (os.geteuid(), account and account.pw_uid):
        raise SetupError(f"{folder} belongs to another user. Run as that user, or remove it.")
    folder.chmod(0o700)
    if account:
        os.chown(folder, account.pw_uid, account.pw_gid)


def require_reachable(home: Home, path: Path, setting: str) -> None:
    """Other people's folders are not ours to open up, so a closed one is reported."""
    account = server_account(home)
    if account is None:
        return
    for parent in path.parents:
        found = parent.stat()
        is_own, is_groups = found.st_uid == account.pw_uid, found.st_gid == account.pw_gid
        if not found.st_mode & (stat.S_IXUSR if is_own else stat.S_IXGRP if is_groups else stat.S_IXOTH):
            raise SetupError(
                f"PostgreSQL cannot run as root, and its user {account.pw_name} cannot enter {parent}."
                f" Set {setting} to a folder outside it."
            )
