"""What Word, Excel and PowerPoint files share: each is a zip archive of XML."""

from typing import IO
from zipfile import BadZipFile, ZipFile

from apps.core import limits
from apps.core.errors import Invalid, LimitExceeded

#: The container of the formats before 2007, and of every file with a password.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_FOLDERS = {".docx": "word/", ".xlsx": "xl/", ".pptx": "ppt/"}


def require_archive(file: IO[bytes], extension: str) -> None:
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
    holds = [each for each, folder in _FOLDERS.items() if any(one.filename.startswith(folder) for one in members)]
    if extension not in holds:
        truth = f" It is a {holds[0]} file." if holds else ""
        raise Invalid(f"The file is not a {extension} file, though its name says so.{truth}")
