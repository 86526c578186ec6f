"""What the commands that talk to a server over HTTP share."""

import dataclasses
import functools
import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

import click
from teamlore import Teamlore

tag_option = click.option("--tag", "tags", multiple=True, help="A tag. Repeat for more.")


def remote_command(help: str, name: str | None = None) -> Callable[[Callable[..., None]], click.Command]:
    """A command whose function takes a client, and whether to print JSON, before its own options."""

    def decorate(function: Callable[..., None]) -> click.Command:
        @click.command(name, help=help)
        @click.option("--url", help="The server; TEAMLORE_URL, or else the one on this machine.")
        @click.option("--token", help="A token; TEAMLORE_TOKEN, or else this machine's first.")
        @click.option("--end-user", metavar="ID", help="Act for this end user.")
        @click.option("--project", metavar="NAME", help="Work in this project; in none by default.")
        @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
        @functools.wraps(function)
        def command(
            url: str | None, token: str | None, end_user: str | None, project: str | None, **options: Any
        ) -> None:
            with Teamlore(url, token) as client:
                acting = client if end_user is None else client.for_end_user(end_user)
                function(acting if project is None else acting.for_project(project), **options)

        return command

    return decorate


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2, default=_as_json))


def _as_json(value: Any) -> Any:
    return value.isoformat() if isinstance(value, datetime) else dataclasses.asdict(value)
