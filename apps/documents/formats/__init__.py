"""Reading a file into chunks. Whatever cannot be read raises `Invalid` or `LimitExceeded`, with the cause."""

from collections.abc import Callable
from pathlib import PurePosixPath

from apps.core import limits
from apps.core.errors import Invalid, LimitExceeded
from apps.documents.formats.chunks import Reading
from apps.documents.formats.pdf import read_pdf
from apps.documents.formats.prose import read_markdown, read_text
from apps.documents.formats.tables import read_csv

READERS: dict[str, Callable[[bytes, int], Reading]] = {
    ".pdf": read_pdf,
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".txt": read_text,
    ".text": read_text,
    ".csv": read_csv,
    ".tsv": read_csv,
}
#: Any other ending may be part of a title, such as "Notes on Node.js", and is read as text.
_UNSUPPORTED = {
    *(".doc", ".docx", ".odt", ".rtf", ".pages", ".epub", ".html", ".htm"),
    *(".xls", ".xlsx", ".ods", ".numbers", ".ppt", ".pptx", ".odp"),
    *(".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".webp", ".heic", ".mp3", ".mp4"),
    *(".zip", ".gz", ".tar", ".exe", ".bin"),
}


def extension_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def require_supported(name: str) -> None:
    if (extension := extension_of(name)) in _UNSUPPORTED:
        raise Invalid(f"{extension} files are not supported. Save it as PDF, Markdown, text or CSV.", field="name")


def read_file(name: str, data: bytes, chunk_size: int) -> Reading:
    reading = READERS.get(extension_of(name), read_text)(data, chunk_size)
    if not reading.chunks:
        raise Invalid("The file is empty: it holds no text.")
    if len(reading.chunks) > limits.DOCUMENT_CHUNKS:
        raise LimitExceeded(f"It makes over {limits.DOCUMENT_CHUNKS:,} chunks. Split it, or raise the chunk size.")
    return reading
