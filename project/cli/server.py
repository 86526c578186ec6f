"""Running the server: whole, or one part to a process."""

import sys

import click
from django.core.management import execute_from_command_line

from project.cli.output import printable
from project.installation.loading import load_application

_host_option = click.option("--host", default="127.0.0.1", show_default=True)
_port_option = click.option("--port", default=8000, type=click.IntRange(1, 65535), show_default=True)


@click.command(help="Run Teamlore, with its database, broker and workers.")
@_host_option
@_port_option
def serve(host: str, port: int) -> None:
    from project.local import supervisor

    supervisor.serve(host, port)


@click.command(help="Run only the web server, against DATABASE_URL and REDIS_URL.")
@_host_option
@_port_option
def web(host: str, port: int) -> None:
    load_application()
    from project.installation import parts

    parts.become_web(host, port)


@click.command(help="Run only a worker, against DATABASE_URL and REDIS_URL.")
@click.option(
    "--queue", type=click.Choice(["quick", "slow"]), help="Embedding, or files and language models. Both by default."
)
def worker(queue: str | None) -> None:
    load_application()
    from project.installation import parts

    parts.become_worker(queue)


@click.command(help="Run only the scheduler, against DATABASE_URL and REDIS_URL.")
def scheduler() -> None:
    load_application()
    from project.installation import parts

    parts.become_scheduler()


@click.command(help="Bring the database up to date, and download the embedding model.")
def migrate() -> None:
    load_application()
    from project.installation import migrating, parts

    migrating.migrate()
    parts.prepare_models()
    click.echo("The database and the model are ready.")


@click.command(help="Say what is wrong with this installation, and how to put it right.")
def doctor() -> None:
    load_application()
    from project.monitoring.doctor import examine

    is_well = True
    for finding in examine():
        is_well &= finding.is_well
        click.echo(f"{finding.verdict:8}{finding.subject}: {printable(finding.detail)}")
    sys.exit(not is_well)


@click.command(
    help="Run a Django management command, as manage.py does.",
    context_settings={"ignore_unknown_options": True, "help_option_names": []},
)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    execute_from_command_line(["teamlore manage", *arguments])


COMMANDS = [doctor, manage, migrate, scheduler, serve, web, worker]
