"""Backups that `serve` makes by itself. The files say when the next is due, so a restart changes nothing."""

import json
import logging
import shutil
import tempfile
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings

from project.installation.files import DRAFT_PREFIX, written_whole
from project.installation.home import Home, SetupError
from project.local.backups import back_up, require_local

logger = logging.getLogger("teamlore")

_NAME = "teamlore-%Y%m%d-%H%M%S.zip"
_PATTERN = f"teamlore-{'[0-9]' * 8}-{'[0-9]' * 6}.zip"
_RETRY_SECONDS = 600
_RECORD = "backup_schedule.json"


@dataclass(frozen=True)
class BackupSchedule:
    folder: Path
    interval: timedelta
    kept: int

    @classmethod
    def from_settings(cls) -> "BackupSchedule | None":
        if not settings.TEAMLORE_BACKUP_FOLDER:
            return None
        require_local()
        if not 0 < settings.TEAMLORE_BACKUP_HOURS < 1e6 or settings.TEAMLORE_BACKUPS_KEPT < 1:
            raise SetupError("TEAMLORE_BACKUP_HOURS and TEAMLORE_BACKUPS_KEPT must both be above 0.")
        folder = Path(settings.TEAMLORE_BACKUP_FOLDER).expanduser().resolve()
        return cls(folder, timedelta(hours=settings.TEAMLORE_BACKUP_HOURS), settings.TEAMLORE_BACKUPS_KEPT)

    @classmethod
    def last_served(cls, home: Home) -> "BackupSchedule | None":
        """For `doctor`, whose shell may lack the server's settings."""
        if not home.file(_RECORD).exists():
            return None
        folder, seconds, kept = json.loads(home.file(_RECORD).read_text())
        return cls(Path(folder), timedelta(seconds=seconds), kept)

    @classmethod
    def begin(cls, home: Home) -> "BackupSchedule | None":
        """Take up the settings' schedule, and refuse a folder that cannot be written to."""
        if (schedule := cls.from_settings()) is None:
            home.file(_RECORD).unlink(missing_ok=True)
            return None
        try:
            schedule.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=schedule.folder).close()
        except OSError as error:
            raise SetupError(f"TEAMLORE_BACKUP_FOLDER is no folder that can be written to: {error}") from error
        record = [str(schedule.folder), schedule.interval.total_seconds(), schedule.kept]
        home.file(_RECORD).write_text(json.dumps(record))
        return schedule

    def files(self) -> list[Path]:
        """Oldest first. Nothing else in the folder is touched."""
        return sorted(self.folder.glob(_PATTERN))

    def age(self) -> timedelta | None:
        """How old the latest backup is, or None if there is none."""
        files = self.files()
        return datetime.now(UTC) - datetime.strptime(files[-1].name, _NAME).replace(tzinfo=UTC) if files else None

    def keep(self, home: Home) -> None:
        while True:
            try:
                age = self.age()
                if age is None or age >= self.interval:
                    self.make(home)
                else:
                    time.sleep(min((self.interval - age).total_seconds(), _RETRY_SECONDS))
            except (SetupError, OSError, ValueError) as error:
                logger.error("The scheduled backup failed: %s", error)
                time.sleep(_RETRY_SECONDS)

    def make(self, home: Home) -> None:
        """Old ones go only once the new one is whole."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for abandoned in self.folder.glob(f"{DRAFT_PREFIX}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with written_whole(self.folder / datetime.now(UTC).strftime(_NAME)) as output:
            back_up(home, output)
        for old in self.files()[: -self.kept]:
            old.unlink()
