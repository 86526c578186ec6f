"""PDFs made for the tests."""

import io

from fpdf import FPDF
from pypdf import PdfReader, PdfWriter
from pypdf.generic import DictionaryObject, NameObject, TextStringObject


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
