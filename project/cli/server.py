import click
import django
from django.core.management import execute_from_command_line


@click.command(help="Run Teamlore, with its database, broker and workers.")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, type=click.IntRange(1, 65535), show_default=True)
def serve(host: str, port: int) -> None:
    django.setup()
    from project.local import supervisor

    supervisor.serve(host, port)


@click.command(
    help="Run a Django management command, as manage.py does.",
    context_settings={"ignore_unknown_options": True, "help_option_names": []},
)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    execute_from_command_line(["teamlore manage", *arguments])
