"""The client's own commands, so that they are listed with the others."""

import click
from teamlore.commands import COMMANDS, main


def _of_the_client(name: str, help: str) -> click.Command:
    @click.command(name, help=help, add_help_option=False, context_settings={"ignore_unknown_options": True})
    @click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
    def command(arguments: tuple[str, ...]) -> None:
        main([name, *arguments])

    return command


commands = [_of_the_client(name, command.HELP) for name, command in COMMANDS.items()]
