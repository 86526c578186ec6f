from datetime import UTC, datetime, timedelta

import pytest

from project.installation.home import Home, SetupError
from project.local import backup_schedule
from project.local.backup_schedule import BackupSchedule
from project.monitoring import doctor

OLD = ["teamlore-20200101-000000.zip", "teamlore-20200102-000000.zip"]


@pytest.fixture
def schedule(settings, tmp_path):
    settings.TEAMLORE_BACKUP_FOLDER, settings.TEAMLORE_BACKUPS_KEPT = str(tmp_path), 2
    for name in [*OLD, "teamlore-by-hand.zip"]:
        (tmp_path / name).write_text("old")
    return BackupSchedule.from_settings()


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


def test_a_new_backup_takes_the_place_of_the_oldest_of_its_own(schedule, monkeypatch):
    monkeypatch.setattr(backup_schedule, "back_up", lambda home, output: output.write(b"new"))

    schedule.make(Home.from_environment())

    assert names_in(schedule.folder) == [OLD[1], schedule.files()[-1].name, "teamlore-by-hand.zip"]
    assert schedule.age() < timedelta(minutes=1)


def test_one_that_fails_halfway_changes_nothing(schedule, monkeypatch):
    def fill_the_disk(home, output):
        output.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(backup_schedule, "back_up", fill_the_disk)

    with pytest.raises(SetupError, match="No space left"):
        schedule.make(Home.from_environment())

    assert names_in(schedule.folder) == [*OLD, "teamlore-by-hand.zip"]


def test_the_doctor_minds_once_a_backup_has_been_missed(schedule):
    with pytest.raises(SetupError, match="overdue"):
        doctor._backups()

    (schedule.folder / f"teamlore-{datetime.now(UTC) - timedelta(hours=30):%Y%m%d-%H%M%S}.zip").touch()

    assert "30.0 hours old" in doctor._backups()


def test_the_doctor_knows_the_schedule_of_the_last_start(schedule, settings):
    BackupSchedule.begin(Home.from_environment())
    settings.TEAMLORE_BACKUP_FOLDER = ""
    with pytest.raises(SetupError, match="overdue"):
        doctor._backups()

    BackupSchedule.begin(Home.from_environment())

    assert "none are scheduled" in doctor._backups()


def test_a_file_in_the_folders_place_stops_the_start(schedule, settings):
    settings.TEAMLORE_BACKUP_FOLDER = str(schedule.files()[0])

    with pytest.raises(SetupError, match="no folder that can be written to"):
        BackupSchedule.begin(Home.from_environment())
