"""Files made for the tests."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import openpyxl
import pptx
from fpdf import FPDF
from PIL import Image
from pypdf import PdfReader, PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, TextStringObject

#: Lets the codes of Windows-1255 stand for Hebrew letters, so that no font need be embedded.
_HEBREW_MAP = """begincmap 1 begincodespacerange <00> <FF> endcodespacerange
2 beginbfrange <20> <7E> <0020> <E0> <FA> <05D0> endbfrange endcmap"""


def pdf_of(*pages):
    """A page of None holds a drawing and no text, as a scan does."""
    pdf = FPDF()
    pdf.set_font("helvetica", size=10)
    for text in pages:
        pdf.add_page()
        if text is None:
            pdf.rect(20, 20, 100, 100, "F")
        else:
            pdf.multi_cell(0, 5, text)
    return bytes(pdf.output())


def drawn(*pages):
    """A PDF whose pages are these drawing operators, in Helvetica."""
    writer = PdfWriter(clone_from=PdfReader(io.BytesIO(pdf_of(*["x"] * len(pages)))))
    for page, operators in zip(writer.pages, pages, strict=True):
        font = next(iter(page["/Resources"]["/Font"].values())).get_object()
        font[NameObject("/ToUnicode")] = writer._add_object(_stream(_HEBREW_MAP))
        page.replace_contents(_stream("\n".join(operators)))
    return _bytes_of(writer)


def at(x, y, text, size=10):
    """Draws a text from left to right, `y` points from the top. A list has shifts, in thousandths of the size."""
    parts = [text] if isinstance(text, str) else text
    shown = " ".join(f"<{part.encode('cp1255').hex()}>" if isinstance(part, str) else str(-part) for part in parts)
    return f"BT /F1 {size} Tf {x} {842 - y} Td [{shown}] TJ ET"


def stacked(x, y, texts, pitch=13):
    return [at(x, y + pitch * number, text) for number, text in enumerate(texts)]


def tabled(xs, y, rows, pitch=16):
    return [
        at(x, y + pitch * number, cell)
        for number, row in enumerate(rows)
        for x, cell in zip(xs, row, strict=True)
        if cell
    ]


def _stream(text):
    stream = DecodedStreamObject()
    stream.set_data(text.encode())
    return stream


def word_file(fill):
    document = docx.Document()
    fill(document)
    return _saved(document)


def word_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return table


def excel_file(adjust=lambda workbook: None, **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    adjust(workbook)
    return _saved(workbook)


def powerpoint_file(fill):
    deck = pptx.Presentation()
    fill(deck)
    return _saved(deck)


def rewritten(archive, member, change):
    """An Office file with one of its parts changed."""
    output = io.BytesIO()
    with ZipFile(io.BytesIO(archive)) as old, ZipFile(output, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if name == member else old.read(name))
    return output.getvalue()


def word_of(body, **parts):
    """A Word file with this XML as its body. Each of `parts`, such as `numbering`, gets its XML added at its end."""
    file = rewritten(
        word_file(lambda _: None), "word/document.xml", lambda xml: xml.replace("<w:body>", f"<w:body>{body}")
    )
    for name, added in parts.items():
        end = f"</w:{name}>"
        file = rewritten(file, f"word/{name}.xml", lambda xml, added=added, end=end: xml.replace(end, added + end))
    return file


def scanned(*stamps):
    """A PDF whose pages are each one picture, with a line of text on it."""
    pdf = FPDF()
    pdf.set_font("helvetica", size=8)
    for stamp in stamps:
        pdf.add_page()
        pdf.image(Image.new("L", (20, 30), 200), 0, 0, pdf.w, pdf.h)
        pdf.text(100, 280, stamp)
    return bytes(pdf.output())


def _saved(document):
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def protected(data, password):
    writer = PdfWriter(clone_from=PdfReader(io.BytesIO(data)))
    writer.encrypt(password, "the owner's", algorithm="AES-256")
    return _bytes_of(writer)


def with_form_value(data, name, value):
    writer = PdfWriter(clone_from=PdfReader(io.BytesIO(data)))
    names = {"/Type": "/Annot", "/Subtype": "/Widget", "/FT": "/Tx"}
    field = DictionaryObject({NameObject(key): NameObject(each) for key, each in names.items()})
    field.update({NameObject("/T"): TextStringObject(name), NameObject("/V"): TextStringObject(value)})
    writer.add_annotation(0, field)
    return _bytes_of(writer)


def _bytes_of(writer):
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue()
