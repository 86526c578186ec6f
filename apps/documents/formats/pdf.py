"""PDFs. pypdf has no limit on time or memory, so it runs in a child process that has both."""

import json
import subprocess
import sys
from itertools import groupby

from semantic_text_splitter import TextSplitter

from apps.core import limits
from apps.core.errors import Invalid, LimitExceeded
from apps.core.text import storable
from apps.documents.formats import pdf_child
from apps.documents.formats.chunks import TOKENIZER, Chunk, Reading
from apps.documents.formats.prose import split

_DECRYPT_SECONDS = 60


def read_pdf(data: bytes, chunk_size: int) -> Reading:
    pages = dict(enumerate(map(storable, json.loads(_run_child(data, None, limits.PDF_SECONDS))), 1))
    skipped = [number for number, text in pages.items() if not text.strip()]
    if len(skipped) == len(pages):
        raise Invalid("The PDF holds no text. If it is a scan, it needs OCR first.")
    splitter = TextSplitter.from_tiktoken_model(TOKENIZER, chunk_size)
    chunks = [Chunk(text, {"page": number}) for number, page in pages.items() for text in split(page, splitter)]
    warning = f"Skipped pages with no readable text, which may need OCR: {_as_ranges(skipped)}."
    return Reading(chunks, [warning] if skipped else [])


def decrypt(data: bytes, password: str) -> bytes:
    return _run_child(data, password, _DECRYPT_SECONDS)


def _run_child(data: bytes, password: str | None, seconds: int) -> bytes:
    # The password goes by pipe: arguments are visible to every user of the machine.
    job = {"password": password, "seconds": seconds, "bytes": limits.PDF_MEMORY_BYTES, "pages": limits.PDF_PAGES}
    command = [sys.executable, "-P", pdf_child.__file__]
    too_much = f"Reading the PDF takes over {seconds} s or {limits.PDF_MEMORY_BYTES // 2**20:,} MB. Split it."
    try:
        done = subprocess.run(
            command, input=json.dumps(job).encode() + b"\n" + data, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise LimitExceeded(too_much) from None
    if done.returncode == pdf_child.REFUSED:
        raise Invalid(done.stdout.decode())
    if done.returncode == pdf_child.TOO_LARGE:
        raise LimitExceeded(done.stdout.decode() or too_much)
    done.check_returncode()
    return done.stdout


def _as_ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
