"""CSV, Markdown and text."""

import base64
import csv
import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.core.errors import Invalid, LimitExceeded
from tests.support.documents import chunks, lines, texts

TABLE = "name,city,price\nZoë,Zürich,10\nBob,Oslo,20\n"
ROWS = "name: Zoë | city: Zürich | price: 10\nname: Bob | city: Oslo | price: 20"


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


@pytest.mark.parametrize(
    ("header", "first_row"),
    [
        ("Depot,2023,,2024,\n,In,Out,In,Out", "Depot: Riga | 2023 In: 5 | 2023 Out: 6 | 2024 In: 7 | 2024 Out: 8"),
        (",Road,,Rail,\nDepot,In,Out,In,Out", "Depot: Riga | Road In: 5 | Road Out: 6 | Rail In: 7 | Rail Out: 8"),
        ("Loads\n\n,A,A,B,B\nDepot,In,Out,In,Out", "Depot: Riga | A In: 5 | A Out: 6 | B In: 7 | B Out: 8"),
        ("Depot,,,,Total", "Depot: Riga | column 2: 5 | column 3: 6 | column 4: 7 | Total: 8"),
        ("Depot,2021,2022,2023,2024", "Depot: Riga | 2021: 5 | 2022: 6 | 2023: 7 | 2024: 8"),
        ("Printed:,2024-05-01,,,\nDepot,A,B,C,D", "Depot: Riga | A: 5 | B: 6 | C: 7 | D: 8"),
        ("Exported,2024-05-01\nAccount,77\n\nDepot,A,B,C,D", "Depot: Riga | A: 5 | B: 6 | C: 7 | D: 8"),
        ("Loads,,By Ann,,2024-05-01\n\nDepot,A,B,C,D", "Depot: Riga | A: 5 | B: 6 | C: 7 | D: 8"),
        ("", "Riga | 5 | 6 | 7 | 8"),
    ],
)
def test_a_header_is_found_whatever_its_shape(header, first_row):
    assert lines("a.csv", f"{header}\nRiga,5,6,7,8\nBern,15,16,17,18\nCork,25,26,27,28\n")[-3] == first_row


def test_a_row_that_could_be_a_title_or_a_header_is_refused():
    with pytest.raises(Invalid, match="Row 1 could be a title, or a header"):
        chunks("a.csv", "Name,,,,City\nAnn,a,b,c,Oslo\nBob,d,e,f,Bern\nCai,g,h,i,Cork\n")


def test_a_second_table_on_a_sheet_has_its_own_header():
    text = "Item,Price\nTea,3\nJam,4\n\nNut,5\n\nStaff\nName,Age\nAnn,30\nBob,40\n"

    assert lines("a.csv", text)[2:] == ["Item: Nut | Price: 5", "Staff", "Name: Ann | Age: 30", "Name: Bob | Age: 40"]


@pytest.mark.parametrize("delimiter", "\t,;")
def test_a_stray_quote_swallows_no_row(delimiter):
    text = 'id|name|price\n1|Lamp|3\n2|"Stand|4\n3|Tray|5\n4|Screen 27"|6\n5|Mat|7\n'.replace("|", delimiter)

    with pytest.raises(Invalid, match="Row 3 opens a quote"):
        chunks("a.csv", text)


def test_an_address_with_commas_and_a_line_break_is_one_cell():
    text = 'name,address,code\nAnn,"1 Elm St, Flat 4\nLeeds, UK",11\nBob,Oslo,12\n'

    assert texts("a.csv", text)[0].startswith("name: Ann | address: 1 Elm St, Flat 4\nLeeds, UK | code: 11\n")


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("n" * 100_000 + "\n" + "1\n" * 5000, "header has 100,000 characters; the limit is 1,000"),
        ("a,b\n1," + "word " * 30_000, "Row 2 is over 100,000 characters"),
        ("a," * 20_000 + "\n" + "1," * 20_000, "over 16,384 columns"),
    ],
    ids=["header", "cell", "columns"],
)
def test_a_table_past_a_limit_is_refused(text, limit):
    with pytest.raises(LimitExceeded, match=limit):
        chunks("a.csv", text)


@pytest.mark.parametrize("rows", [40, 4000])
def test_every_chunk_of_a_markdown_table_names_its_columns_and_no_row_is_lost(rows):
    body = "".join(f"| item {number} | {number} |\n" for number in range(rows))

    read = texts("a.md", f"# Stock\nBefore.\n\n| Name | Count |\n|---|--:|\n{body}\nAfter.\n", 64)

    assert all(text.startswith("# Stock\n") for text in read)
    assert [line for text in read for line in text.split("\n")[1:] if line] == [
        "Before.",
        *(f"Name: item {number} | Count: {number}" for number in range(rows)),
        "After.",
    ]


def test_a_markdown_row_keeps_a_cell_that_its_header_lacks():
    assert texts("a.md", "a | b\n-|-\n1 \\| 2 | 3 | 4\n") == ["a: 1 | 2 | b: 3 | column 3: 4"]


def test_a_code_block_longer_than_the_parsers_window_holds_no_headings():
    read = chunks("a.md", "# Script\n```\n" + "# a comment\n\n" * 9000 + "```\n# After\nText")

    assert {tuple(chunk.place["headings"]) for chunk in read} == {("Script",), ("After",)}


def test_a_heading_over_a_long_paragraph_gets_no_chunk_to_itself():
    assert texts("a.md", "# Terms\n\n" + "A sentence of the terms. " * 200)[0].startswith("# Terms\n\nA sentence")


def test_a_chunk_is_searched_with_the_documents_name_its_title_and_its_headings():
    last = chunks("hr/leave.md", "---\ntitle: 'Time off: a guide'\n---\n# Parents\n## Pay\nFull.")[-1]

    assert (last.heading, last.place) == (
        "hr/leave.md > Time off: a guide > Parents > Pay",
        {"headings": ["Parents", "Pay"]},
    )


IMAGE = random.Random(1).randbytes(60_000)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"Before.\n\n![Map](data:image/png;base64,{base64.b64encode(IMAGE).decode()})\n\nAfter."),
        ("a.md", f"Before.\n\n[map]: <data:image/png;base64,{base64.b64encode(IMAGE[:60]).decode()}>\n\nAfter."),
        ("a.txt", f"Before.\n\n{base64.encodebytes(IMAGE).decode()}\nAfter."),
        ("a.csv", f"a,b,c\nBefore.,{base64.b64encode(IMAGE * 3).decode()},After."),
        ("a.html", f'<p>Before.<img src="data:image/png;base64,{base64.b64encode(IMAGE).decode()}"><p>After.'),
    ],
    ids=["image", "reference", "wrapped", "cell", "page"],
)
def test_inline_base64_is_left_out(name, text):
    [read] = texts(name, text)

    assert ("Before." in read, "After." in read, len(read) < 80) == (True, True, True)


@pytest.mark.parametrize(
    ("name", "line"), [("a.csv", "part {0},{0}\n"), ("a.txt", "Paragraph {0} says a few words about it.\n\n")]
)
def test_an_insertion_leaves_most_chunks_as_they_were(name, line):
    old = ["name,number\n", *map(line.format, range(3000))]
    new = [*old[:5], line.format(7777), *old[5:]]

    before, after = (set(texts(name, "".join(version))) for version in (old, new))

    assert len(after - before) <= 8 < len(after) / 5


@pytest.mark.parametrize("text", ["# One\nFirst\n\nSecond", "# One\n\nFirst", "# One\n## Two\n\n### Three\nFirst"])
def test_markdown_keeps_the_line_breaks_beneath_its_headings(text):
    assert texts("a.md", text) == [text]
