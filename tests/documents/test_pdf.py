import pytest
from fpdf import FPDF

from tests.support.documents import chunks, lines, read, texts
from tests.support.files import at, drawn, pdf_of, protected, scanned, stacked, tabled, with_form_value

RATES = [["Port", "Ship", "Days", "Rate"], ["Riga", "Ferry", "3", "410"], ["Le Havre", "Barge", "12", "1,250"]]
SPELLED = ["Port: Riga | Ship: Ferry | Days: 3 | Rate: 410", "Port: Le Havre | Ship: Barge | Days: 12 | Rate: 1,250"]
XS = [60, 160, 260, 360]
LEFT = [
    "The first column begins with a sentence that",
    "runs over several lines. Then it begins another,",
    "which goes on at the top of the next column,",
]
RIGHT = [
    "where it comes to its end a little further on.",
    "One more sentence follows it there, and that is",
    "the last thing that this page has to say.",
]


def test_scanned_pages_are_listed_and_the_rest_is_read():
    found, warnings = read("a.pdf", pdf_of("First", None, "Third", None, None, None))

    assert [(chunk.text, chunk.place) for chunk in found] == [("First", {"page": 1}), ("Third", {"page": 3})]
    assert warnings == ["Skipped pages with no readable text, which may need OCR: 2, 4-6."]


def test_form_values_are_read():
    assert lines("a.pdf", with_form_value(pdf_of("Order"), "Customer", "Zoë")) == ["Order", "Customer: Zoë"]


def test_an_empty_password_opens_it():
    assert texts("a.pdf", protected(pdf_of("Open"), "")) == ["Open"]


def test_words_are_whole_however_they_are_spaced():
    page = [at(60, 100, ["Guests", 280, "sign", 280, "in."]), at(60, 113, ["The war", 60, "ran", -40, "ty holds."])]

    assert lines("a.pdf", drawn(page)) == ["Guests sign in.", "The warranty holds."]


def test_a_word_broken_at_a_lines_end_is_joined_and_a_compound_keeps_its_hyphen():
    page = stacked(
        60,
        100,
        ["A long-term guest asks for reim-", "bursement. So does a long-", "term tenant of Stoke-", "On-Trent."],
    )

    assert texts("a.pdf", drawn(page)) == [
        "A long-term guest asks for reimbursement. So does a long-term tenant of Stoke-On-Trent."
    ]


def test_a_right_to_left_line_keeps_its_order_around_a_number():
    as_drawn = "ימים"[::-1] + " 14 " + "החזרה תוך"[::-1]

    assert texts("a.pdf", drawn([at(300, 100, as_drawn)])) == ["החזרה תוך 14 ימים"]


def test_a_footnotes_mark_does_not_join_a_number():
    page = [at(60, 100, "It costs 250"), at(112.3, 96, "1", size=6)]

    assert texts("a.pdf", drawn(page)) == ["It costs 250¹"]


@pytest.mark.parametrize(
    "page",
    [
        [*stacked(60, 100, LEFT), *stacked(310, 100, RIGHT)],
        [*stacked(310, 104, RIGHT), *stacked(60, 100, LEFT)],
        tabled([60, 310], 100, zip(LEFT, RIGHT, strict=True), pitch=13),
    ],
    ids=["in turn", "right first", "line by line"],
)
def test_columns_of_prose_are_read_one_after_the_other(page):
    assert " ".join(lines("a.pdf", drawn(page))) == " ".join(LEFT + RIGHT)


@pytest.mark.parametrize(
    "page",
    [
        tabled(XS, 100, RATES),
        [cell for x, column in zip(XS, zip(*RATES, strict=True), strict=True) for cell in stacked(x, 100, column, 16)],
        ["0 1 -1 0 842 0 cm", *tabled(XS, 400, RATES)],
    ],
    ids=["by row", "by column", "turned"],
)
def test_a_table_comes_as_rows_however_it_is_drawn(page):
    assert lines("a.pdf", drawn(page)) == SPELLED


def test_numbers_in_tight_cells_stay_apart():
    rows = [
        ["Region", "Old", "New"],
        ["North", "10,000", "2,248"],
        ["South", "20,000", "1,135"],
        ["East", "30,000", "9"],
    ]

    assert lines("a.pdf", drawn(tabled([60, 160, 194], 100, rows)))[0] == "Region: North | Old: 10,000 | New: 2,248"


def ruled(rows, borders, **settings):
    pdf = FPDF()
    pdf.set_font("helvetica", size=10)
    pdf.add_page()
    with pdf.table(rows, borders_layout=borders, **settings):
        pass
    return bytes(pdf.output())


@pytest.mark.parametrize("borders", ["ALL", "NONE", "HORIZONTAL_LINES", "MINIMAL", "NO_HORIZONTAL_LINES"])
def test_a_wrapped_cell_stays_in_its_row(borders):
    long = "A bracket whose description is far too long for a single line of this narrow column, and then some"
    rows = [["Code", "Goods", "Price"], ["A-1", long, "12.50"], ["A-2", "Bolt", "0.20"], ["A-3", long, "7.00"]]

    assert lines("a.pdf", ruled(rows, borders, text_align="LEFT", line_height=5)) == [
        f"Code: {code} | Goods: {goods} | Price: {price}" for code, goods, price in rows[1:]
    ]


def test_a_ruled_header_with_merged_cells_names_each_column():
    rows = [
        [{"text": "Shop", "rowspan": 2}, {"text": "2023", "colspan": 2}, {"text": "2024", "colspan": 2}],
        ["In", "Out", "In", "Out"],
        ["Riga", "5", "6", "7", "8"],
        ["Bern", "15", "16", "17", "18"],
    ]

    assert lines("a.pdf", ruled(rows, "ALL", num_heading_rows=2))[0] == (
        "Shop: Riga | 2023 In: 5 | 2023 Out: 6 | 2024 In: 7 | 2024 Out: 8"
    )


@pytest.mark.parametrize("repeat_headings", [0, 1])
@pytest.mark.parametrize("borders", ["ALL", "NONE"])
def test_every_row_of_a_table_over_several_pages_names_its_columns(borders, repeat_headings):
    rows = [[f"P-{number}", "steel", str(number * 7)] for number in range(90)]

    read = lines("a.pdf", ruled([["Part", "Kind", "Stock"], *rows], borders, repeat_headings=repeat_headings))

    assert read == [f"Part: {part} | Kind: {kind} | Stock: {stock}" for part, kind, stock in rows]


def test_a_list_is_no_table():
    page = tabled([60, 90], 100, [["1.", "Open the valve."], ["2.", "Wait."], ["3.", "Close it."]])

    assert lines("a.pdf", drawn(page)) == ["1. Open the valve.", "2. Wait.", "3. Close it."]


def test_a_sentence_that_crosses_a_page_stays_whole_past_the_running_lines():
    def page(number, y, body):
        return [at(60, 40, "Lease of the mill"), *stacked(60, y, body), at(60, 810, f"Draft, page {number}")]

    pdf = drawn(
        page(1, 740, ["Rent is due monthly.", "The deposit comes back after"]),
        page(2, 90, ["60 days, less repairs. Notice is written."]),
    )

    first, second = chunks("a.pdf", pdf)
    assert "The deposit comes back after 60 days, less repairs." in first.text
    assert (first.text.count("Lease of the mill"), first.place) == (1, {"page": 1, "pages": [1, 2]})
    assert (second.text, second.place) == ("Notice is written.", {"page": 2})


def test_a_line_in_the_margin_that_says_something_new_is_kept():
    pages = [[at(60, 40, f"Invoice {number}"), *stacked(60, 200, ["Pay soon.", "Thanks."])] for number in (71, 72)]

    assert [line for line in lines("a.pdf", drawn(*pages)) if "Invoice" in line] == ["Invoice 71", "Invoice 72"]


def test_larger_type_is_a_heading_for_what_follows():
    pages = [at(60, 80, "Guide", 20), at(60, 120, "Refunds", 14), at(60, 140, "They take five working days.")]

    read = chunks("a.pdf", drawn(pages, [at(60, 100, "Cards take a little longer.")]))

    assert [chunk.place for chunk in read] == [{"page": page, "headings": ["Guide", "Refunds"]} for page in (1, 2)]


@pytest.mark.parametrize(("between_letters", "between_words"), [(0, 1.3), (1.5, 4), (3, 5)])
def test_letters_that_are_placed_one_by_one_make_their_words(between_letters, between_words):
    measure = FPDF(unit="pt")
    measure.set_font("helvetica", size=10)
    page, x = [], 60
    for letter in (sentence := "Visitors wear a badge at all times"):
        page += [at(x, 100, letter)] if letter != " " else []
        x += measure.get_string_width(letter) + between_letters if letter != " " else between_words

    assert texts("a.pdf", drawn(page)) == [sentence]


@pytest.mark.parametrize(
    ("broken", "whole"),
    [("self-|employed", "self-employed"), ("part-|ner", "partner"), ("with-|out", "without"), ("18-|25", "18-25")],
)
def test_a_hyphen_at_a_lines_end_stays_only_in_a_compound(broken, whole):
    head, tail = broken.split("|")
    page = stacked(60, 100, [f"Those who go out with us are often the {head}", f"{tail} kind."])

    assert texts("a.pdf", drawn(page))[0].endswith(f" {whole} kind.")


def test_latin_words_and_brackets_keep_their_order_in_a_right_to_left_line():
    as_drawn = "(" + "בבוקר"[::-1] + ") " + "היום"[::-1] + " Blue Notebook " + "פתחו את"[::-1]

    assert texts("a.pdf", drawn([at(300, 100, as_drawn)])) == ["פתחו את Blue Notebook היום (בבוקר)"]


def test_a_footer_on_a_single_page_makes_no_table_of_its_columns():
    page = [at(60, 810, "Harbour Works"), at(500, 810, "Draft"), *stacked(60, 100, LEFT), *stacked(310, 100, RIGHT)]

    assert " ".join(lines("a.pdf", drawn(page))) == " ".join([*LEFT, *RIGHT, "Harbour Works Draft"])


def test_a_table_keeps_its_names_on_a_page_where_a_column_is_empty():
    rest = [["Oslo", "", "5", "77"], ["Cork", "", "6", "88"]]

    read = lines("a.pdf", drawn(tabled(XS, 740, RATES), tabled(XS, 100, rest)))

    assert read[-1] == "Port: Cork | Days: 6 | Rate: 88"


def test_slides_that_are_a_title_on_a_photograph_are_no_scan():
    text = " ".join(lines("a.pdf", scanned("Our new office", "The view from the roof")))

    assert text == "Our new office The view from the roof"
