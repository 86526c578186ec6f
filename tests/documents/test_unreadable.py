"""Files that cannot be read, through the child process that a worker uses."""

import io
import tempfile

import pytest
from pypdf import PdfWriter

from apps.core import limits
from apps.core.errors import Invalid, LimitExceeded
from apps.documents.extracting import read_file
from tests.support.documents import chunks
from tests.support.files import excel_file, pdf_of, powerpoint_file, protected, rewritten, scanned, word_file

WORD = word_file(lambda document: document.add_paragraph("Text"))


def as_strict(links):
    return links.replace("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument")


def extract(name, data):
    with tempfile.TemporaryFile() as file:
        file.write(data)
        with read_file(name, file, 16) as reading:
            return list(reading.chunks)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", lambda: pdf_of(None), "needs OCR"),
        ("a.pdf", lambda: scanned("Scanned with PocketScan 1", "Scanned with PocketScan 2"), "needs OCR"),
        ("a.pdf", lambda: protected(pdf_of("Secret"), "sesame"), "needs a password"),
        ("a.pdf", lambda: pdf_of("One", "Two")[:-200], "cut short"),
        ("a.pdf", lambda: b"%PDF-1.7\nnonsense\n%%EOF", "damaged"),
        ("a.pdf", lambda: b"Plain text", "not a PDF"),
        ("a.docx", lambda: WORD[:-200], "cut short"),
        ("a.docx", lambda: rewritten(WORD, "word/document.xml", lambda xml: xml[:-40]), "damaged"),
        ("a.docx", lambda: word_file(lambda document: None), "empty"),
        ("a.docx", lambda: pdf_of("One"), "not a .docx file"),
        ("a.docx", lambda: rewritten(WORD, "_rels/.rels", as_strict), "Strict Open XML"),
        ("a.xlsx", lambda: rewritten(excel_file(S=[[1]]), "_rels/.rels", as_strict), "Strict Open XML"),
        ("a.xlsx", lambda: WORD, "It is a .docx file"),
        ("a.xlsx", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        ("a.xlsx", lambda: excel_file(Sheet=[]), "empty"),
        ("a.pptx", lambda: powerpoint_file(lambda deck: None), "empty"),
        ("a.pptx", lambda: powerpoint_file(lambda deck: deck.slides.add_slide(deck.slide_layouts[6])), "empty"),
        ("a.html", lambda: WORD, "an Office file"),
        ("a.csv", lambda: pdf_of("One"), "is a PDF"),
    ],
)
def test_an_unreadable_file_says_why(name, make, cause):
    with pytest.raises(Invalid, match=cause):
        extract(name, make())


def test_a_pdf_with_too_many_pages_is_refused():
    writer, file = PdfWriter(), io.BytesIO()
    for _ in range(limits.PDF_PAGES + 1):
        writer.add_blank_page(10, 10)
    writer.write(file)

    with pytest.raises(LimitExceeded, match="5,001 pages"):
        extract("a.pdf", file.getvalue())


@pytest.mark.parametrize(
    ("limit", "name", "cause"),
    [
        ("READING_SECONDS", "a.html", "takes over 0 s"),
        ("DOCUMENT_CHUNKS", "a.txt", "over 0 chunks"),
        ("DOCUMENT_CHARACTERS", "a.txt", "over 0 characters"),
    ],
)
def test_a_file_past_a_limit_is_refused(monkeypatch, limit, name, cause):
    monkeypatch.setattr(limits, limit, 0)

    with pytest.raises(LimitExceeded, match=cause):
        extract(name, b"Some text")


def test_an_archive_is_refused_by_its_unpacked_size(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2**20)

    with pytest.raises(LimitExceeded, match="unpacks to more than the limit of 1 MB"):
        chunks("a.docx", rewritten(WORD, "word/document.xml", lambda xml: xml + " " * 2**20))


def test_a_file_that_needs_too_much_memory_is_refused():
    swollen = rewritten(WORD, "word/document.xml", lambda xml: xml.replace("<w:p>", "<w:p/>" * 8_000_000 + "<w:p>"))

    with pytest.raises(LimitExceeded, match="700 MB of memory"):
        extract("a.docx", swollen)


def test_a_page_nested_too_deeply_is_refused():
    with pytest.raises(LimitExceeded, match="nested too deeply"):
        extract("a.html", b"<div>" * 5000 + b"Text")
