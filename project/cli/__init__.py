"""The `teamlore` command. Each subcommand imports Django only when it runs, so that --help is quick."""

import click

from project.cli import server, tokens, upload, users
from project.cli.support import OneLineErrors


@click.group(cls=OneLineErrors, help="Teamlore: a self-hosted memory server for a team's AI agents.")
@click.version_option(package_name="teamlore")
def main() -> None:
    pass


for command in (server.serve, server.manage, tokens.token, users.user, upload.upload):
    main.add_command(command)
