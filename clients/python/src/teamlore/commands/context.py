import dataclasses
import json
import sys
from argparse import ArgumentParser, Namespace
from datetime import datetime
from pathlib import Path

from teamlore.commands.options import add_context_options, connect, project_if_known
from teamlore.repository import Repository
from teamlore.texts import printable

HELP = "Print what the team knows about a task, as a block for a prompt."


def add_arguments(parser: ArgumentParser) -> None:
    add_context_options(parser)
    parser.add_argument("task", nargs="+", metavar="TASK", help="- is read from standard input")
    parser.add_argument("--path", action="append", type=Path, help="a file that the task touches; repeat for more")
    parser.add_argument("--skill", help="also give the failure lessons of this skill")
    parser.add_argument("--curated-only", action="store_true", help="leave out what no person has reviewed")
    parser.add_argument("--compact", action="store_true", help="print less markup")
    parser.add_argument("--json", action="store_true", help="print JSON, with the memories")


def run(options: Namespace) -> None:
    task = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if options.task == ["-"] else " ".join(options.task)
    context = connect(options, project_if_known(Path(), options)).context(
        task,
        paths=options.path and list(map(_from_the_root, options.path)),
        agent_id=options.agent,
        tags=options.tag,
        skill=options.skill,
        token_budget=options.budget,
        curated_only=options.curated_only,
        compact=options.compact,
    )
    if options.json:
        print(json.dumps(dataclasses.asdict(context), indent=2, default=datetime.isoformat))
    elif context.text:
        print(printable(context.text))


def _from_the_root(path: Path) -> str:
    repository = Repository.containing(path)
    return (path.resolve().relative_to(repository.root) if repository else path).as_posix()
