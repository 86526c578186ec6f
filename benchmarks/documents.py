"""How the time and the memory for a document grow with its size."""

import contextlib
import csv
import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from html import escape
from itertools import cycle, islice
from typing import Any

import psutil
from teamlore import Teamlore

from benchmarks.bench import Bench, Report
from tests.support.files import excel_file, pdf_of, powerpoint_file, word_file, word_table

#: The least that reading a PDF can be: its text with no layout, split into chunks, in a process of its own.
_PLAIN_EXTRACTION = """
import sys, pypdf, semantic_text_splitter
splitter = semantic_text_splitter.TextSplitter.from_tiktoken_model("gpt-4", 512)
for page in pypdf.PdfReader(sys.argv[1]).pages:
    splitter.chunks(page.extract_text())
"""
_TABLE = [["Part", "Stock", "Price"], *([f"P-{row}", str(row * 37), f"{row}.50"] for row in range(8))]


def reading_times(bench: Bench) -> Report:
    """Reading alone, for 100, 1,000 and 3,000 sections of about a page."""
    figures, counts = {}, bench.size((100, 1000, 3000), (1, 3))
    for extension, make in _MAKERS.items():
        seconds = [_read(f"a{extension}", make(_texts(bench, count))) for count in counts]
        figures[extension] = {"seconds": seconds, "3,000 against 1,000": round(seconds[-1] / max(seconds[-2], 0.01), 1)}
    return figures


def against_plain_text(bench: Bench) -> Report:
    with tempfile.NamedTemporaryFile() as file:
        file.write(pdf := _pdf(_texts(bench, bench.size(1000, 2))))
        file.flush()
        turns = [
            (_read("a.pdf", pdf), _timed([sys.executable, "-c", _PLAIN_EXTRACTION, file.name]))
            for _ in range(bench.size(3, 1))
        ]
    ours, plain = map(min, zip(*turns, strict=True))
    return {"1,000 pages": {"seconds": ours, "plain pypdf": plain, "ratio": round(ours / plain, 2)}}


def upload_times(bench: Bench) -> Report:
    """Through the server. The largest files are followed until they are read, and not embedded."""
    rows = ([number, text[:200], number * 7] for number, text in enumerate(_texts(bench, bench.size(235_000, 5))))
    files = {
        "long-header.csv": b"n" * 100_000 + b"\n" + b"1\n" * 5000,
        "table.md": b"|a|b|c|d|\n|-|-|-|-|\n" + b"|1|2|3|4|\n" * bench.size(200_000, 5),
        "list.md": b"- a\n" * bench.size(500_000, 5),
        "large.csv": _csv([["id", "text", "price"], *rows]),
    }
    figures = {name: _upload(bench, name, data, until=0.1) for name, data in files.items()}
    return figures | {
        f"{pages}.pdf": _upload(bench, "a.pdf", _pdf(_texts(bench, pages)), 1) for pages in bench.size([100, 1000], [2])
    }


def _texts(bench: Bench, count: int) -> list[str]:
    texts = [row["text"][:1500] for row in bench.documents[0].memories]
    return [f"{one}\n\n{other}" for one, other in islice(zip(cycle(texts), cycle(texts[::-1])), count)]


def _timed(command: Sequence[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True)
    return round(time.perf_counter() - started, 2)


def _read(name: str, data: bytes) -> float:
    from apps.documents.extracting import read_file

    with tempfile.TemporaryFile() as file:
        file.write(data)
        started = time.perf_counter()
        with read_file(name, file, 512):
            return round(time.perf_counter() - started, 2)


def _upload(bench: Bench, name: str, data: bytes, until: float) -> Report:
    file, worker, peak = bench.installation.home / name, bench.installation.child("slow"), 0
    file.write_bytes(data)
    with Teamlore(bench.installation.url, bench.new_team().token, timeout=600) as client:
        started = time.perf_counter()
        document = client.upload_file(file)
        while document.state == "pending" and document.progress < until:
            for _ in range(20):
                with contextlib.suppress(psutil.NoSuchProcess):
                    peak = max(peak, sum(each.memory_info().rss for each in [worker, *worker.children()]))
                time.sleep(0.02)
            document = client.document(document.id)
        seconds = round(time.perf_counter() - started, 1)
        client.delete_document(document.id)
    outcome = {"MB": round(len(data) / 2**20, 1), "seconds": seconds, "error": document.error}
    return outcome | {"peak MB of the reader and its child": peak // 2**20}


def _pdf(texts: Sequence[str]) -> bytes:
    return pdf_of(*texts)


def _csv(rows: Sequence[Sequence[object]]) -> bytes:
    saved = io.StringIO()
    csv.writer(saved).writerows(rows)
    return saved.getvalue().encode()


def _rows(texts: Sequence[str]) -> list[list[object]]:
    return [["id", "word"], *([number, word] for text in texts for number, word in enumerate(text.split()[:50]))]


def _markdown(texts: Sequence[str]) -> bytes:
    table = "\n".join(map(" | ".join, [_TABLE[0], ["-"] * 3, *_TABLE[1:]]))
    return "".join(f"# Section\n\n{text}\n\n{table}\n\n" for text in texts).encode()


def _html(texts: Sequence[str]) -> bytes:
    table = "".join("<tr><td>" + "<td>".join(row) for row in _TABLE)
    return "".join(f"<h1>Section</h1><p>{escape(text)}<table>{table}</table>" for text in texts).encode()


def _word(texts: Sequence[str]) -> bytes:
    def fill(document: Any) -> None:
        for text in texts:
            document.add_heading("Section")
            document.add_paragraph(text)
            word_table(document, _TABLE)

    return word_file(fill)


def _powerpoint(texts: Sequence[str]) -> bytes:
    def fill(deck: Any) -> None:
        for text in texts:
            slide = deck.slides.add_slide(deck.slide_layouts[1])
            slide.shapes.title.text, slide.placeholders[1].text = "Section", text

    return powerpoint_file(fill)


_MAKERS: dict[str, Callable[[Sequence[str]], bytes]] = {
    ".pdf": _pdf,
    ".docx": _word,
    ".xlsx": lambda texts: excel_file(Sheet=_rows(texts)),
    ".pptx": _powerpoint,
    ".html": _html,
    ".md": _markdown,
    ".txt": lambda texts: "\n\n".join(texts).encode(),
    ".csv": lambda texts: _csv(_rows(texts)),
}
