"""The files of a folder that a sync makes documents of."""

import hashlib
import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NoReturn

from pathspec import GitIgnoreSpec

from teamlore.errors import Invalid
from teamlore.repository import History, Repository
from teamlore.texts import storable

#: Those of the server's formats.
ENDINGS = (
    *(".pdf", ".docx", ".xlsx", ".pptx", ".html", ".htm", ".eml", ".mhtml", ".mht"),
    *(".md", ".markdown", ".txt", ".text", ".csv", ".tsv"),
)
IS_EMPTY = "The file is empty."
_NAME_CHARACTERS = 500
_MOST_FORMER_NAMES = 20


@dataclass
class File:
    name: str
    path: Path
    #: None where it cannot be read, and `problem` then says why.
    sha256: str | None = None
    problem: str = ""
    occurred_at: datetime | None = None
    former_names: list[str] = field(default_factory=list)


class Folder:
    """Its files are named from the repository's root or, outside git, from the folder's own name on."""

    def __init__(self, path: Path, *, may_be_gone: bool = False) -> None:
        self.path = path.resolve()
        if not self.path.is_dir() and (self.path.exists() or not may_be_gone):
            raise Invalid(f"{path} is not a folder. To remove the documents of one that is gone, add --yes.")
        #: How many files `files` has passed over for each ending that no document has.
        self.other_endings = Counter[str]()
        self.repository = Repository.containing(self.path)
        self._root = self.repository.root if self.repository else self.path.parent

    @property
    def origin(self) -> str:
        """With `name`, it tells this folder's documents from all others, on every machine that checks it out."""
        return self.repository.project if self.repository else self.path.as_posix()

    @property
    def name(self) -> str:
        return self.path.relative_to(self._root).as_posix()

    def files(self, exclude: Sequence[str] = ()) -> list[File]:
        """A pattern of `exclude` reads as in a .gitignore, from the folder or from where the files are named."""
        if not self.path.exists():
            return []
        excluded = _patterns(exclude)
        listed = self.repository.files(self.path) if self.repository else dict.fromkeys(self._walk(), False)
        history = self.repository.history(ENDINGS) if self.repository else History()
        files = []
        for name, is_left_off_the_disk in sorted(listed.items()):
            path = self._root / name
            if excluded.match_file(name) or excluded.match_file(path.relative_to(self.path)):
                continue
            if not _is_a_document(path):
                self.other_endings.update({path.suffix.lower()} - {"", *ENDINGS})
                continue
            if is_left_off_the_disk and not path.exists():
                files.append(File(name, path, problem="This sparse checkout does not have it."))
            elif file := _read(File(name, path)):
                file.occurred_at = history.committed_at.get(name, file.occurred_at)
                former_names = (each for each in history.former_names[name] if not self.has(each))
                file.former_names = list(filter(_is_a_good_name, former_names))[:_MOST_FORMER_NAMES]
                files.append(file)
        return files

    def has(self, name: str) -> bool:
        """In that very case, also on a disk that ignores case."""
        path = self._root / name
        return os.path.lexists(path) and path.name in (each.name for each in path.parent.iterdir())

    def _walk(self) -> Iterator[str]:
        for folder, subfolders, names in os.walk(self.path, onerror=_refuse_folder):
            subfolders[:] = [name for name in subfolders if not name.startswith(".")]
            for name in names:
                if not name.startswith("."):
                    yield Path(folder, name).relative_to(self._root).as_posix()


def split_by_name(files: Sequence[File]) -> tuple[list[File], list[File]]:
    """Those whose names a document can have, and the others."""
    named: dict[str, File] = {}
    others = []
    for file in files:
        if not _is_a_good_name(file.name):
            file.problem = f"Its path is not UTF-8, or has over {_NAME_CHARACTERS} characters. Rename it."
            others.append(file)
        elif named.setdefault(unicodedata.normalize("NFC", file.name.strip()), file) is not file:
            file.problem = "Another file's name reads the same. Rename one of them."
            others.append(file)
    return list(named.values()), others


def _is_a_good_name(name: str) -> bool:
    return storable(name) == name and len(name) <= _NAME_CHARACTERS


def _patterns(lines: Sequence[str]) -> GitIgnoreSpec:
    anchored = [line.removeprefix(".") if line.startswith("./") else line for line in lines]
    try:
        return GitIgnoreSpec.from_lines(
            anchored, backend="simple"
        )  # The other backends fail on a name that is not UTF-8.
    except ValueError as error:
        raise Invalid(f"--exclude takes patterns as in a .gitignore. {error}") from None


def _is_a_document(path: Path) -> bool:
    # Office keeps a "~$" file beside each document that is open.
    return path.suffix.lower() in ENDINGS and not path.name.startswith("~$")


def _read(file: File) -> File | None:
    """None for a file that is gone, and for a link, which may lead out of the folder."""
    try:
        if os.path.realpath(file.path) != str(file.path) or not file.path.is_file():
            return None
        status = file.path.stat()
        file.occurred_at = datetime.fromtimestamp(status.st_mtime, UTC)
        if not status.st_size:
            file.problem = IS_EMPTY
            return file
        with file.path.open("rb") as content:
            file.sha256 = hashlib.file_digest(content, "sha256").hexdigest()
    except OSError as error:
        file.problem = f"It cannot be read: {error.strerror}."
    return file


def _refuse_folder(error: OSError) -> NoReturn:
    """Its files would look as if they were gone."""
    raise Invalid(f"The folder {error.filename} cannot be read: {error.strerror}.")
