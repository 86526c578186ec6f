"""Making a folder's documents equal to its files. The server compares, renames and removes, and this uploads."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from teamlore.client import Teamlore
from teamlore.errors import RateLimited, TeamloreError, Unauthenticated, Unavailable
from teamlore.folders import IS_EMPTY, File, Folder, split_by_name
from teamlore.transport import as_json

_SYNC_SECONDS = 600
_POLL_SECONDS = 0.3
#: Each poll lists every file, so a large folder is asked about less often.
_POLL_SECONDS_PER_FILE = 0.002


@dataclass
class Outcome:
    name: str
    #: unchanged, add, replace, rename, relabel, remove, rejected (by a curator) or left (not this sync's to remove).
    change: str
    former_name: str = ""
    #: Why the change was not made. The document then stays as it was.
    error: str = ""
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Report:
    outcomes: list[Outcome]
    #: It would remove more than half, so nothing was changed.
    needs_confirmation: bool


@dataclass
class Sync:
    client: Teamlore
    folder: Folder
    exclude: Sequence[str] = ()
    tags: Sequence[str] | None = None
    tier: str | None = None
    #: Called with a line that says how far it has come.
    on_progress: Callable[[str], None] = lambda _: None

    def run(self, *, dry_run: bool = False, confirmed: bool = False, wait: bool = True) -> Report:
        files, misnamed = split_by_name(self.folder.files(self.exclude))
        plan = self._send(files, dry_run=dry_run, confirmed=confirmed)
        steps = plan["steps"]
        outcomes = [Outcome(step["name"], step["change"], step["former_name"], step["refusal"]) for step in steps]
        for file, outcome in zip(files, outcomes, strict=False):
            outcome.error = outcome.error or file.problem

        if not (dry_run or plan["needs_confirmation"]):
            uploads = [number for number, step in enumerate(steps) if step["needs_upload"]]
            for count, number in enumerate(uploads, 1):
                self.on_progress(f"Uploading {count:,} of {len(uploads):,}")
                outcomes[number].error = self._upload(files[number], steps[number])
            if wait and (uploads or any(step["state"] == "pending" for step in steps)):
                self._wait_until_read(files, outcomes, earlier_steps=steps)

        # An empty file that never had content is a placeholder.
        told = [each for each in outcomes if (each.change, each.error) != ("add", IS_EMPTY)]
        told = [each for each in told if each.change != "left" or not self.folder.has(each.name)]
        told += [Outcome(file.name, "add", error=file.problem) for file in misnamed]
        return Report(told, plan["needs_confirmation"])

    def _send(self, files: Sequence[File], **options: bool) -> Any:
        listed = [
            {
                "name": each.name,
                "sha256": each.sha256,
                "occurred_at": each.occurred_at,
                "former_names": each.former_names,
            }
            for each in files
        ]
        body = {"origin": self.folder.origin, "folder": self.folder.name, "files": listed}
        content = json.dumps(body | {"tags": self.tags, "tier": self.tier} | options, default=as_json)
        request: dict[str, Any] = {
            "content": content,
            "headers": {"Content-Type": "application/json"},
            "timeout": _SYNC_SECONDS,
        }
        return self.client._take(self.client._transport.post("/api/v1/documents/sync", is_idempotent=True, **request))

    def _upload(self, file: File, step: dict[str, Any]) -> str:
        """Gives the reason for a refusal of this one file."""
        origin = {"synced_origin": self.folder.origin, "synced_folder": self.folder.name}
        try:
            self.client.upload_file(
                file.path, name=file.name, tags=step["tags"], tier=step["tier"], occurred_at=file.occurred_at, **origin
            )
        except (Unauthenticated, Unavailable, RateLimited):
            raise
        except (TeamloreError, OSError) as error:
            return str(error)
        return ""

    def _wait_until_read(self, files: list[File], outcomes: list[Outcome], earlier_steps: list[Any]) -> None:
        while True:
            steps = self._send(files, dry_run=True)["steps"]
            if not (pending := sum(step["state"] == "pending" for step in steps)):
                break
            self.on_progress(f"Waiting for the server to read {pending:,}")
            time.sleep(_POLL_SECONDS + _POLL_SECONDS_PER_FILE * len(files))
        for outcome, earlier, step in zip(outcomes[: len(files)], earlier_steps, steps, strict=False):
            if not outcome.error and (earlier["needs_upload"] or earlier["state"] == "pending"):
                outcome.error = step["error"]
                outcome.warnings = [] if outcome.error else step["warnings"]
