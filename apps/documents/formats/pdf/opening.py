"""What pypdf does: checking a PDF, its password, and the values of its forms."""

import os
from collections.abc import Iterator
from typing import IO, Any

from pypdf import PageObject, PdfReader, PdfWriter

from apps.core import limits
from apps.core.errors import Invalid, LimitExceeded

_TAIL_BYTES = 65_536


def open_pdf(file: IO[bytes], password: str = "") -> PdfReader:
    if b"%PDF-" not in file.read(1024):
        raise Invalid("The file is not a PDF, though its name says so.")
    file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
    if b"%%EOF" not in file.read():
        raise Invalid("The PDF is damaged or cut short: its end is missing. Export it again.")
    reader = PdfReader(file)
    if reader.is_encrypted and not reader.decrypt(password) and not reader.decrypt(""):
        raise Invalid(
            "The PDF's password is wrong." if password else "The PDF needs a password. Upload it with its password."
        )
    if len(reader.pages) > limits.PDF_PAGES:
        raise LimitExceeded(f"The PDF has {len(reader.pages):,} pages; the limit is {limits.PDF_PAGES:,}. Split it.")
    return reader


def write_decrypted(file: IO[bytes], output: IO[bytes], password: str) -> None:
    PdfWriter(clone_from=open_pdf(file, password)).write(output)


def form_values(page: PageObject) -> list[str]:
    """A line for each field that is filled in."""
    return list(dict.fromkeys(_widget_values(page)))


def _widget_values(page: PageObject) -> Iterator[str]:
    for reference in page.annotations or []:
        widget: Any = reference.get_object()
        if isinstance(widget, dict) and widget.get("/Subtype") == "/Widget":
            field: Any = widget if "/T" in widget or "/Parent" not in widget else widget["/Parent"]
            value = field.get_inherited("/V")
            values = value if isinstance(value, list) else [value]
            parts = [str(part).removeprefix("/") for part in values if isinstance(part, str)]
            if any(parts) and value != "/Off":
                yield f"{field.get('/T', 'Field')}: {', '.join(parts)}"
