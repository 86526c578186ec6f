import dataclasses
import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from teamlore.commands.options import add_project_options, add_server_options, connect, project_at, warn
from teamlore.texts import printable

if TYPE_CHECKING:
    from teamlore.syncing import Outcome, Report

HELP = "Make the documents from a folder equal to the files in it."
_DONE = {
    "add": "added",
    "replace": "replaced",
    "rename": "renamed",
    "relabel": "relabelled",
    "remove": "removed",
    "unchanged": "unchanged",
    "rejected": "rejected",
    "left": "left",
}
_NOTES = {
    "relabel": "It gets this sync's tags or tier.",
    "rejected": "A curator has rejected it, so it stays out of use.",
    "left": "It has no file, but this folder's sync did not add it. Delete it in the Browser if it is stale.",
}
_ENDINGS_NAMED = 8
_CLEAR_LINE = "\r\x1b[K"


def add_arguments(parser: ArgumentParser) -> None:
    add_server_options(parser)
    add_project_options(parser)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--exclude", action="append", default=[], metavar="PATTERN", help="as in a .gitignore")
    parser.add_argument("--tag", action="append", help="a tag for its documents; repeat for more")
    parser.add_argument("--tier", type=str.lower, help="a curated tier, for curators")
    parser.add_argument("--dry-run", action="store_true", help="show the plan, and change nothing")
    parser.add_argument("--yes", action="store_true", help="go on even if more than half would be removed")
    parser.add_argument("--no-wait", action="store_true", help="do not wait until the server has read the files")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(options: Namespace) -> None:
    from teamlore.folders import ENDINGS, Folder  # Here, since the hook has no time to import their libraries.
    from teamlore.syncing import Sync

    folder = Folder(options.folder, may_be_gone=options.yes)
    client = connect(options, project_at(folder.path, options))
    if folder.repository and folder.repository.is_shallow:
        warn("This clone is shallow, so older files get its first commit's date. Fetch all history for true dates.")
    sync = Sync(client, folder, options.exclude, options.tag, options.tier, _show_progress)
    try:
        report = sync.run(dry_run=options.dry_run, confirmed=options.yes, wait=not options.no_wait)
    finally:
        _show_progress("")

    if options.json:
        print(json.dumps(dataclasses.asdict(report), indent=2))
    else:
        if others := folder.other_endings:
            endings = ", ".join(ending for ending, _ in others.most_common(_ENDINGS_NAMED))
            print(printable(f"Files of other formats, such as {endings}, are left out: {others.total():,}."))
        _print(report, client.project, is_a_plan=options.dry_run or report.needs_confirmation)
    if not report.outcomes:
        warn(f"Found no file that ends in {', '.join(ENDINGS)} and is not ignored or excluded.")
    if report.needs_confirmation:
        warn("This removes more than half of the folder's documents, so it takes --yes. Nothing was changed.")
    if (report.needs_confirmation and not options.dry_run) or any(each.error for each in report.outcomes):
        sys.exit(1)


def _show_progress(line: str) -> None:
    if sys.stderr.isatty():
        print(_CLEAR_LINE + line, end="", file=sys.stderr, flush=True)


def _print(report: "Report", project: str | None, *, is_a_plan: bool) -> None:
    for outcome in report.outcomes:
        if outcome.change != "unchanged" or outcome.error or outcome.warnings:
            print(printable(f"{_word_for(outcome):10} {_describe(outcome)}").replace("\n", " "))
    counts = Counter(map(_word_for, report.outcomes))
    summary = ", ".join(f"{counts[word]:,} {word}" for word in [*_DONE.values(), "failed"] if counts[word])
    place = f"the project {project}" if project else "the whole team"
    print(printable(f"{'Plan' if is_a_plan else 'Synced'} for {place}: {summary or 'no documents'}."))


def _word_for(outcome: "Outcome") -> str:
    return "failed" if outcome.error else _DONE[outcome.change]


def _describe(outcome: "Outcome") -> str:
    name = f"{outcome.former_name} -> {outcome.name}" if outcome.former_name else outcome.name
    notes = " ".join(filter(None, [outcome.error or _NOTES.get(outcome.change), *outcome.warnings]))
    return f"{name}: {notes}" if notes else name
