import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from project.installation.home import SetupError

DRAFT_PREFIX = ".teamlore-draft-"


@contextmanager
def written_whole(file: Path) -> Iterator[IO[bytes]]:
    """A private file, which takes the place of an earlier one only once it is complete and on the disk."""
    try:
        if file.exists() and not file.is_file():  # A device or a pipe.
            with file.open("wb") as stream:
                yield stream
            return
        with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=file.resolve().parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            with draft.open("wb") as output:
                yield output
                output.flush()
                os.fsync(output.fileno())
            draft.replace(file.resolve())
    except OSError as error:
        raise SetupError(f"Cannot write {file}: {error.strerror}.") from error
