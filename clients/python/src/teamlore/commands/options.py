"""The options that several commands share, and the client that they describe."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from teamlore.client import Teamlore
from teamlore.errors import Unauthenticated
from teamlore.repository import GitError, Repository
from teamlore.texts import printable


def add_server_options(parser: ArgumentParser) -> None:
    parser.add_argument("--url", help="the server; TEAMLORE_URL, or else the one on this machine")
    parser.add_argument("--token", help="a token; TEAMLORE_TOKEN, or else this machine's first")
    parser.add_argument("--token-file", type=Path, metavar="FILE", help="a file that holds the token")
    parser.add_argument("--end-user", metavar="ID", help="act for this end user")


def add_project_options(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--project", metavar="NAME", help="work in this project; by default, the git repository's")
    either.add_argument("--no-project", action="store_true", help="work in none")


def add_context_options(parser: ArgumentParser) -> None:
    add_server_options(parser)
    add_project_options(parser)
    parser.add_argument("--agent", metavar="NAME", help="the agent, if the token is bound to none")
    parser.add_argument("--tag", action="append", help="keep to this tag; repeat for more")
    parser.add_argument("--budget", type=int, default=1500, metavar="TOKENS", help="1,500 by default")


def warn(message: str) -> None:
    print(f"teamlore: {printable(message)}", file=sys.stderr, flush=True)


def project_at(place: Path, options: Namespace) -> str | None:
    if options.no_project or options.project is not None:
        return None if options.no_project else str(options.project)
    repository = Repository.containing(place)
    return repository.project if repository else None


def project_if_known(place: Path, options: Namespace, warn: Callable[[str], None] = warn) -> str | None:
    """For the commands that also work where git does not."""
    try:
        return project_at(place, options)
    except GitError as error:
        warn(f"Working in no project, so every project's memories are in use. Give --project. {error}")
        return None


def connect(options: Namespace, project: str | None = None, **settings: Any) -> Teamlore:
    client = Teamlore(options.url, options.token or _token_in(options.token_file), **settings)
    client = client if options.end_user is None else client.for_end_user(options.end_user)
    return client if project is None else client.for_project(project)


def _token_in(file: Path | None) -> str | None:
    if file is None:
        return None
    try:
        token = file.read_text("utf-8-sig").strip()
    except (OSError, UnicodeError) as error:
        raise Unauthenticated(f"The token's file cannot be read: {error}") from None
    if not token:  # Or this machine's first token, an admin's, would be used in its place.
        raise Unauthenticated(f"{file} holds no token.")
    return token
