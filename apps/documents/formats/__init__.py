"""Which reader a file gets. A reader gives `blocks`, or raises `Invalid` or `LimitExceeded` with the cause."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from pkgutil import resolve_name
from typing import IO

from apps.core.errors import Invalid
from apps.documents.formats.blocks import Block

#: For messages and help texts.
SUPPORTED = "PDF, Word, Excel, PowerPoint, HTML, mail, Markdown, text or CSV"


@dataclass(frozen=True)
class Format:
    name: str
    #: Named rather than imported, so that only a process that reads the format loads its library.
    reader: str
    #: A plain file is UTF-8 that reads as written, so it is checked on upload and read without a child process.
    is_plain: bool = False
    is_binary: bool = False

    def read(self, file: IO[bytes]) -> Iterator[Block]:
        yield from resolve_name(f"{__name__}.{self.reader}")(file)


TEXT = Format("text", "text:read_text", is_plain=True)
MARKDOWN = Format("Markdown", "markdown:read_markdown", is_plain=True)
CSV = Format("CSV", "delimited:read_csv", is_plain=True)
HTML = Format("HTML", "html.reading:read_html")
MAIL = Format("mail", "mail:read_mail")
PDF = Format("PDF", "pdf.reading:read_pdf", is_binary=True)
WORD = Format("Word", "office.word.reading:read_word", is_binary=True)
EXCEL = Format("Excel", "office.excel:read_excel", is_binary=True)
POWERPOINT = Format("PowerPoint", "office.powerpoint:read_powerpoint", is_binary=True)

FORMATS = {
    ".pdf": PDF,
    ".docx": WORD,
    ".xlsx": EXCEL,
    ".pptx": POWERPOINT,
    **dict.fromkeys([".html", ".htm"], HTML),
    **dict.fromkeys([".eml", ".mhtml", ".mht"], MAIL),
    **dict.fromkeys([".md", ".markdown"], MARKDOWN),
    **dict.fromkeys([".txt", ".text"], TEXT),
    **dict.fromkeys([".csv", ".tsv"], CSV),
}
#: Documents that one Save As makes readable.
SAVE_AS = {
    **dict.fromkeys([".doc", ".docm", ".dotx", ".odt", ".rtf", ".pages"], ".docx"),
    **dict.fromkeys([".xls", ".xlsm", ".xlsb", ".xltx", ".ods", ".numbers"], ".xlsx"),
    **dict.fromkeys([".ppt", ".pptm", ".ppsx", ".potx", ".odp"], ".pptx"),
    ".msg": ".eml",
}
_UNSUPPORTED = {
    *(".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".webp", ".heic", ".mp3", ".mp4"),
    *(".epub", ".zip", ".gz", ".tar", ".exe", ".bin"),
}


def extension_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def format_of(name: str) -> Format:
    """An unknown ending may be part of a title, such as "Notes on Node.js", and is read as text."""
    extension = extension_of(name)
    if extension in SAVE_AS:
        cure = f"Open it, save it as {SAVE_AS[extension]} (File, Save As), and upload that."
        raise Invalid(f"{extension} files are not supported. {cure}", field="name")
    if extension in _UNSUPPORTED:
        raise Invalid(f"{extension} files are not supported. Save it as {SUPPORTED}.", field="name")
    return FORMATS.get(extension, TEXT)
