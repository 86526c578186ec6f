"""Plain text."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import IO

from more_itertools import constrained_batches

from apps.core import limits
from apps.core.errors import Invalid
from apps.documents.formats.blocks import Block, Paragraph

_SAVE_AS_UTF8 = "The file is not UTF-8 text. Save it as UTF-8 (in Excel, as 'CSV UTF-8') and upload it again."
#: Headers at a file's very start, of which one says that the rest is encoded or comes in parts.
_MIME = re.compile(
    rb"(?:[\w-]+:.*\n|[ \t].*\n)*?Content-(?:Type: *multipart/|Transfer-Encoding: *(?:quoted-printable|base64))",
    re.IGNORECASE,
)
_BYTES_OF_HEADERS = 16_384
_SIGNATURES = {b"%PDF-": "a PDF", b"PK\x03\x04": "an Office file or an archive", b"\xd0\xcf\x11\xe0": "an Office file"}


def read_text(file: IO[bytes]) -> Iterator[Block]:
    for is_blank, lines in groupby(lines_of(file), str.isspace):
        if not is_blank:
            for batch in constrained_batches(lines, limits.TEXT_CHARACTERS, strict=False):
                yield Paragraph("".join(batch))


def lines_of(file: IO[bytes]) -> Iterator[str]:
    """A file's lines, each with its line break, which is always a line feed."""
    with _as_text(file) as text:
        yield from map(_without_nul, text)


def decode(data: bytes) -> str:
    with _as_text(io.BytesIO(data)) as text:
        return _without_nul(text.read())


def require_text(file: IO[bytes], *, may_be_mime: bool = False) -> None:
    opening = file.read(_BYTES_OF_HEADERS)
    file.seek(0)
    if not may_be_mime and _MIME.match(opening):
        raise Invalid("The file is a mail or a saved page, though its name does not say so. End it in .eml or .mhtml.")
    for signature, kind in _SIGNATURES.items():
        if opening.startswith(signature):
            raise Invalid(f"The file is {kind}, though its name does not say so. Give it its own ending.")


@contextmanager
def _as_text(file: IO[bytes]) -> Iterator[IO[str]]:
    require_text(file)
    try:
        with io.TextIOWrapper(file, encoding="utf-8-sig") as text:
            yield text
    except UnicodeDecodeError:
        raise Invalid(_SAVE_AS_UTF8) from None


def _without_nul(text: str) -> str:
    if "\0" in text:  # UTF-16 with no byte order mark can pass for UTF-8.
        raise Invalid(_SAVE_AS_UTF8)
    return text
