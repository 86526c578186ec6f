import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.core import limits
from apps.core.errors import Invalid, LimitExceeded
from apps.documents.formats import read_file
from tests.support.files import pdf_of, protected, with_form_value

TABLE = "name,city,price\nZoë,Zürich,10\nBob,Oslo,20\n"
ROWS = "name: Zoë | city: Zürich | price: 10\nname: Bob | city: Oslo | price: 20"


def chunks(name, data, size=512):
    return read_file(name, data.encode() if isinstance(data, str) else data, size).chunks


@pytest.mark.parametrize(
    "saved",
    [
        TABLE,
        "\ufeff" + TABLE,
        TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", ", "),
        "sep=;\n" + TABLE.replace(",", ";"),
        "\n" + TABLE.replace("\n", "\n\n,,\n"),
        "Prices, spring\n\n" + TABLE.replace(",", ";"),
        "Price list,,\nAs of May,,\n" + TABLE,
        TABLE.replace("\n", ",\n"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved):
    assert chunks("PRICES.CSV", saved)[-1].text == ROWS


def test_a_title_is_kept():
    assert [chunk.text for chunk in chunks("a.csv", "Price list\n" + TABLE)] == ["Price list", ROWS]


def test_decimal_commas_do_not_split_a_table_of_semicolons():
    assert (
        chunks("a.csv", "item;price\ntea;1,50\njam;2,75\n")[0].text
        == "item: tea | price: 1,50\nitem: jam | price: 2,75"
    )


def test_a_single_column_keeps_its_name():
    assert chunks("a.csv", 'note\nfirst\n"one, two"\n')[0].text == "note: first\nnote: one, two"


def test_rows_are_never_cut_and_are_numbered_as_in_a_spreadsheet():
    long = "word " * 200 + "end"

    read = chunks("a.csv", f'id,text\n1,short\n\n2,"{long}"\n3,"two\nlines"\n', size=32)

    assert [(chunk.text, chunk.place["rows"]) for chunk in read] == [
        ("id: 1 | text: short", [2, 2]),
        (f"id: 2 | text: {long}", [4, 4]),
        ("id: 3 | text: two\nlines", [5, 5]),
    ]


def test_an_unclosed_quote_names_its_row():
    with pytest.raises(Invalid, match="Row 3"):
        chunks("a.csv", 'a,b\n1,2\n3,"open\n5,6\n')


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_with_the_cure(name, encoding):
    with pytest.raises(Invalid, match="Save it as UTF-8"):
        chunks(name, TABLE.encode(encoding))


def test_markdown_chunks_know_their_headings():
    text = "---\ntitle: Guide\n---\n# Billing\n## Refunds\nFive days.\n```\n# no heading\n```\n"
    text += "## Taxes\nAdded.\n\nHelp\n====\nAsk."

    read = chunks("guide.md", text)

    assert [chunk.place.get("headings") for chunk in read] == [
        None,
        ["Billing", "Refunds"],
        ["Billing", "Taxes"],
        ["Help"],
    ]
    assert "# no heading" in read[1].text


def test_chunks_end_where_paragraphs_do():
    paragraphs = [f"Paragraph {number} is about something. " * 8 for number in range(5)]

    assert [chunk.text for chunk in chunks("a.txt", "\n\n".join(paragraphs), 100)] == [
        each.strip() for each in paragraphs
    ]


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from(["word", "é", "汉", "😀", " ", "\n", "\n\n", "# ", "- ", "```", ". ", "|", "==="]), max_size=300
    )
)
def test_no_prose_is_lost(pieces):
    text = "Start " + "".join(pieces)

    for name in ("a.txt", "a.md"):
        assert "".join("".join(chunk.text for chunk in chunks(name, text, 16)).split()) == "".join(text.split())


@given(
    st.lists(
        st.lists(st.text('ab ,;"\n', min_size=1).map(lambda cell: f"x{cell}x"), min_size=2, max_size=2), min_size=1
    )
)
def test_no_cell_is_lost(rows):
    saved = io.StringIO()
    csv.writer(saved).writerows([["one", "two"], *rows])

    text = "\n".join(chunk.text for chunk in chunks("a.csv", saved.getvalue(), 16))

    assert text == "\n".join(f"one: {one} | two: {two}" for one, two in rows)


def test_a_pdfs_scanned_pages_are_listed_and_the_rest_is_read():
    reading = read_file("a.pdf", pdf_of("First", None, "Third", None, None, None), 512)

    assert [(chunk.text, chunk.place) for chunk in reading.chunks] == [("First", {"page": 1}), ("Third", {"page": 3})]
    assert reading.warnings == ["Skipped pages with no readable text, which may need OCR: 2, 4-6."]


def test_a_pdfs_form_values_are_read():
    assert chunks("a.pdf", with_form_value(pdf_of("Order"), "Customer", "Zoë"))[0].text == "Order\nCustomer: Zoë"


def test_a_pdf_with_an_empty_password_opens():
    assert chunks("a.pdf", protected(pdf_of("Open"), ""))[0].text == "Open"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf_of(None), "needs OCR"),
        (lambda: protected(pdf_of("Secret"), "sesame"), "needs a password"),
        (lambda: pdf_of("One", "Two")[:-200], "cut short"),
        (lambda: b"%PDF-1.7\nnonsense\n%%EOF", "damaged"),
        (lambda: b"Plain text", "not a PDF"),
    ],
)
def test_an_unreadable_pdf_says_why(make, cause):
    with pytest.raises(Invalid, match=cause):
        chunks("a.pdf", make())


@pytest.mark.parametrize(("limit", "value", "cause"), [("PDF_PAGES", 1, "2 pages"), ("PDF_SECONDS", 0, "takes over")])
def test_a_pdf_past_a_limit_is_refused(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)

    with pytest.raises(LimitExceeded, match=cause):
        chunks("a.pdf", pdf_of("One", "Two"))
