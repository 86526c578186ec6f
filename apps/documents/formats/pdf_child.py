"""The child process that opens a PDF. It reads a line of settings and the file, and writes the pages' text
as JSON or, given a password, the decrypted file.
"""

import contextlib
import io
import json
import logging
import re
import resource
import sys
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from pypdf import PageObject

REFUSED, TOO_LARGE = 3, 4

#: Ligatures, and the shapes that fonts use for Arabic and Han. NFKC on all the text would also turn 10² into 102.
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf]+")


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    logging.disable()
    resource.setrlimit(resource.RLIMIT_CPU, (job["seconds"] + 1,) * 2)  # In case the parent dies first.
    with contextlib.suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (job["bytes"],) * 2)
    from pypdf.errors import LimitReachedError

    try:
        sys.stdout.buffer.write(_convert(sys.stdin.buffer.read(), job["password"], job["pages"]))
    except (MemoryError, LimitReachedError):
        _refuse("", TOO_LARGE)
    except Exception:  # A damaged file can make pypdf raise nearly anything.
        _refuse("The PDF is damaged or cut short. Export it again.")


def _convert(data: bytes, password: str | None, most_pages: int) -> bytes:
    from pypdf import PdfReader, PdfWriter

    if b"%PDF-" not in data[:1024]:
        _refuse("The file is not a PDF, though its name says so.")
    if b"%%EOF" not in data[-65_536:]:
        _refuse("The PDF is damaged or cut short: its end is missing. Export it again.")
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(password or "") and not reader.decrypt(""):
        _refuse(
            "The PDF's password is wrong." if password else "The PDF needs a password. Upload it with its password."
        )
    if len(reader.pages) > most_pages:
        _refuse(f"The PDF has {len(reader.pages):,} pages; the limit is {most_pages:,}. Split it.", TOO_LARGE)
    if password is None:
        return json.dumps([_text_of(page) for page in reader.pages]).encode()
    decrypted = io.BytesIO()
    PdfWriter(clone_from=reader).write(decrypted)
    return decrypted.getvalue()


def _text_of(page: "PageObject") -> str:
    try:
        text = "\n".join([page.extract_text(), *_form_values(page)])
    except MemoryError:
        raise
    except Exception:  # One broken page is reported as skipped.
        return ""
    return _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)


def _form_values(page: "PageObject") -> Iterator[str]:
    seen = set()
    for reference in page.annotations or []:
        widget: Any = reference.get_object()
        if isinstance(widget, dict) and widget.get("/Subtype") == "/Widget":
            field: Any = widget if "/T" in widget or "/Parent" not in widget else widget["/Parent"]
            value = field.get_inherited("/V")
            parts = [
                str(part).removeprefix("/")
                for part in (value if isinstance(value, list) else [value])
                if isinstance(part, str)
            ]
            line = f"{field.get('/T', 'Field')}: {', '.join(parts)}"
            if any(parts) and value != "/Off" and line not in seen:
                seen.add(line)
                yield line


def _refuse(message: str, status: int = REFUSED) -> NoReturn:
    print(message, end="")
    sys.exit(status)


if __name__ == "__main__":
    main()
