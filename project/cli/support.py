from collections.abc import Iterable, Sequence
from typing import Any

import click
import django
import teamlore
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError

from apps.core.actor import Actor, Role
from apps.core.errors import NotFound, TeamloreError
from project.installation.home import SetupError

team_option = click.option("--team", required=True, help="The team's name.")
role_option = click.option("--role", required=True, type=click.Choice(Role.values, case_sensitive=False))


class OneLineErrors(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (TeamloreError, teamlore.TeamloreError, SetupError, ImproperlyConfigured) as error:
            raise click.ClickException(printable(error)) from error
        except OperationalError as error:
            raise click.ClickException(f"The database did not answer: {' '.join(str(error).split())}") from error


def open_database() -> None:
    django.setup()
    from project.installation.migrating import require_migrated

    require_migrated()


def operator(team: str, *, create: bool = False) -> Actor:
    """Open the database, and act on one of its teams."""
    open_database()
    from apps.teams.members import TeamReference, operator_of

    try:
        return operator_of(TeamReference(team=team))
    except NotFound:
        if not create:
            raise
    actor = operator_of(TeamReference(team=team), create=True)
    click.echo(f"Made the new team {team!r}.", err=True)  # So that a mistyped name is noticed.
    return actor


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [[printable(value) for value in row] for row in [headings, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def printable(value: object) -> str:
    """Names come from callers, and must not be able to drive the terminal."""
    return "".join(
        character if character.isprintable() else " " for character in str("-" if value in (None, "") else value)
    )
