"""What Word, Excel and PowerPoint files share: each is a zip archive of XML."""

import posixpath
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from shutil import copyfileobj
from typing import IO, Any, NamedTuple
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from lxml import etree

from apps.core import limits
from apps.core.errors import Invalid, LimitExceeded

#: The container of the formats before 2007, and of every file with a password.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_FOLDERS = {".docx": "word/", ".xlsx": "xl/", ".pptx": "ppt/"}
_STRICT = b"purl.oclc.org/ooxml"


class Relationship(NamedTuple):
    id: str
    #: The last word of its type, such as `styles`.
    sort: str
    part: str


@contextmanager
def opened_as_office_would(file: IO[bytes], extension: str) -> Iterator[IO[bytes]]:
    """The file or, where it links to parts that are missing or spelled otherwise, a copy with those links mended.

    Office passes over such links, and the libraries take them for damage.
    """
    _require_archive(file, extension)
    with ZipFile(file) as archive:
        if "_rels/.rels" in archive.NameToInfo and _STRICT in archive.read("_rels/.rels"):
            raise Invalid(f"Strict Open XML is not supported. Save it as an ordinary {extension} file (File, Save As).")
        by_lower_case = {_part_name(name).lower(): _part_name(name) for name in archive.namelist()}
        links = (name for name in archive.namelist() if name.endswith(".rels"))
        mended = {name: xml for name in links if (xml := _mended_links(archive, name, by_lower_case))}
        if not mended and not any("\\" in name for name in archive.namelist()):
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            _write_copy(archive, mended, copy)
            yield copy


def parse_part(archive: ZipFile, part: str) -> Any:
    return etree.fromstring(archive.read(part), etree.XMLParser(resolve_entities=False))


def relationships_of(archive: ZipFile, part: str) -> list[Relationship]:
    """A part's links to other parts. The package's own are those of the part ""."""
    folder, name = posixpath.split(part)
    if (links := posixpath.join(folder, "_rels", f"{name}.rels")) not in archive.NameToInfo:
        return []
    return [
        Relationship(link.get("Id"), link.get("Type").rpartition("/")[2], _target_of(link, links))
        for link in _internal_links(parse_part(archive, links))
    ]


def _internal_links(root: Any) -> list[Any]:
    return [link for link in root.iterfind("{*}Relationship") if link.get("TargetMode") != "External"]


def _target_of(link: Any, links: str) -> str:
    folder = posixpath.dirname(posixpath.dirname(_part_name(links)))
    return posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")


def _part_name(member: str) -> str:
    return member.replace("\\", "/")


def _mended_links(archive: ZipFile, links: str, by_lower_case: dict[str, str]) -> bytes | None:
    root, is_changed = parse_part(archive, links), False
    for link in _internal_links(root):
        target = _target_of(link, links)
        stored = by_lower_case.get(target.lower()) or by_lower_case.get(unquote(_part_name(target)).lower())
        if stored is None:
            root.remove(link)
        elif stored != target:
            link.set("Target", f"/{stored}")
        is_changed |= stored != target
    return etree.tostring(root) if is_changed else None


def _write_copy(archive: ZipFile, mended: dict[str, bytes], file: IO[bytes]) -> None:
    with ZipFile(file, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            if name in mended:
                copy.writestr(_part_name(name), mended[name])
            else:
                with archive.open(name) as source, copy.open(_part_name(name), "w") as target:
                    copyfileobj(source, target)


def _require_archive(file: IO[bytes], extension: str) -> None:
    """Refuses what the format's library would fail on without saying why, or would take too long over."""
    opening = file.read(4)
    if opening == _COMPOUND_FILE:
        raise Invalid(
            f"The file is encrypted with a password, or in an old format. Save it as {extension} without one."
        )
    if not opening.startswith(b"PK"):
        raise Invalid(f"The file is not a {extension} file, though its name says so.")
    try:
        with ZipFile(file) as archive:
            members = archive.infolist()
    except BadZipFile:
        raise Invalid("The file is damaged or cut short. Save it again.") from None
    file.seek(0)

    # zipfile never unpacks more than the size that a member declares.
    if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
        raise LimitExceeded(
            f"The file unpacks to more than the limit of {limits.UNPACKED_BYTES // 2**20} MB. Split it."
        )
    holds = [
        each for each, folder in _FOLDERS.items() if any(_part_name(one.filename).startswith(folder) for one in members)
    ]
    if extension not in holds:
        truth = f" It is a {holds[0]} file." if holds else ""
        raise Invalid(f"The file is not a {extension} file, though its name says so.{truth}")
