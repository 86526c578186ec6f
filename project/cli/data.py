"""Moving a team, and keeping a whole installation."""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO

import click
from django.db import transaction

from project.cli.support import open_database, operator, team_option
from project.installation.files import written_whole
from project.installation.home import Home
from project.installation.loading import load_application

_NEW_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)


@click.command(help="Write one team's data to FILE as JSON Lines; - is standard output.")
@team_option
@click.option("--end-user", metavar="ID", help="Write all that is held about this end user, and nothing else.")
@click.argument("file", type=_NEW_FILE)
def export(team: str, end_user: str | None, file: Path) -> None:
    actor = operator(team)
    from apps.core.end_users import EndUserReference
    from apps.transfer.exporting import export_end_user, export_team

    with _written_whole(file) as output:
        if end_user is None:
            count = export_team(actor, output)
        else:
            count = export_end_user(actor, EndUserReference(id=end_user), output)
    click.echo(f"Exported {count:,} records.", err=True)


@click.command(
    "import",
    help="Add an export, or the JSON of mem0's get_all, to a team, which is made if it is new. All is added, or none.",
)
@team_option
@click.argument("file", type=click.File("rb"))
def import_(team: str, file: IO[bytes]) -> None:
    open_database()
    from apps.teams.members import TeamReference, list_members, operator_of
    from apps.transfer.importing import import_team

    with transaction.atomic():
        actor = operator_of(TeamReference(team=team), create=True)
        report = import_team(actor, file)
    click.echo(f"Imported {report.added:,} records. The team had {report.kept:,} already, which stay as they are.")
    for warning in report.warnings:
        click.echo(f"Warning: {warning}", err=True)
    if not list_members(actor):
        click.echo("It has no members yet. `teamlore user add` or `teamlore user create` gives it one.")


@click.command(help="Save the whole local installation to FILE. The server may be running.")
@click.argument("file", type=_NEW_FILE)
def backup(file: Path) -> None:
    load_application()
    from project.local.backups import back_up

    with _written_whole(file) as output:
        back_up(Home.from_environment(), output)
    click.echo(f"Saved {file}. It holds every team's memories and the server's secrets, so keep it private.", err=True)


@click.command(help="Make the local installation what it was when FILE was saved. The server may be running.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Discard the memories that it holds now.")
def restore(file: Path, replace: bool) -> None:
    load_application()
    from project.local import backups

    backups.restore(Home.from_environment(), file, replace=replace)
    click.echo(f"Restored {file}.")


def _written_whole(file: Path) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdout.buffer) if str(file) == "-" else written_whole(file)


COMMANDS = [backup, export, import_, restore]
