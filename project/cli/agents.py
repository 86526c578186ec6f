"""The client's own commands, so that they are listed with the others."""

import click
from teamlore.__main__ import main


def _of_the_client(name: str, help: str) -> click.Command:
    @click.command(name, help=help, add_help_option=False, context_settings={"ignore_unknown_options": True})
    @click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
    def command(arguments: tuple[str, ...]) -> None:
        main([name, *arguments])

    return command


context = _of_the_client("context", "Print what the team knows about a task, as a block for a prompt.")
hook = _of_the_client("hook", "Answer a coding agent's hook, whose event is on standard input.")
