"""What the commands that open the database share."""

import click

from apps.core.actor import Actor, Role
from apps.core.errors import NotFound
from project.installation.loading import load_application

team_option = click.option("--team", required=True, help="The team's name.")
role_option = click.option("--role", required=True, type=click.Choice(Role.values, case_sensitive=False))


def open_database() -> None:
    load_application()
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
