"""Workbooks and decks give what their authors see, and name the rest."""

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font
from pptx.chart.data import XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from tests.support.documents import lines, read, texts
from tests.support.files import excel_file, powerpoint_file, rewritten

STAFF = [["Name", "Salary", "Desk"], ["Ann", 61000, 4], ["Ben", 58000, 7], ["Cy", 52000, 9]]


def test_hidden_sheets_rows_and_columns_are_left_out_and_named():
    def hide(workbook):
        workbook["Plans"].sheet_state = "veryHidden"
        workbook["Staff"].column_dimensions["B"].hidden = True
        workbook["Staff"].row_dimensions[3].hidden = True

    [chunk], warnings = read("a.xlsx", excel_file(hide, Staff=STAFF, Plans=[["Close the office"]]))

    assert chunk.text.splitlines() == ["Staff", "Name: Ann | Desk: 4", "Name: Cy | Desk: 9"]
    assert warnings == [
        "Left out: hidden columns of sheet Staff.",
        "Left out: hidden or filtered rows of sheet Staff.",
        "Left out: the hidden sheet Plans.",
    ]


def test_comments_and_cells_that_a_format_hides_are_named():
    def adjust(workbook):
        workbook["Staff"]["A2"].comment = Comment("Leaves in May", "Ben")
        workbook["Staff"]["B2"].number_format = ";;;"

    [chunk], warnings = read("a.xlsx", excel_file(adjust, Staff=STAFF))

    assert "61000" not in chunk.text
    assert warnings == ["Left out: comments on sheet Staff.", "Left out: cells that their format hides."]


@pytest.mark.parametrize(
    ("value", "font", "text"),
    [
        (40, Font(strike=True), "~~40~~"),
        (CellRichText(TextBlock(InlineFont(strike=True), "40"), " 35"), Font(), "~~40~~ 35"),
        (CellRichText("12 m", TextBlock(InlineFont(vertAlign="superscript"), "2")), Font(), "12 m²"),
        ("ü", Font(name="Wingdings"), "✓"),
        ("Pier 3_x000D_\nGate B", Font(), "Pier 3\nGate B"),
    ],
)
def test_a_cells_text_reads_as_it_is_drawn(value, font, text):
    def adjust(workbook):
        workbook["S"]["B2"].font = font

    file = excel_file(adjust, S=[["Item", "Value"], ["Tea", value], ["Cake", 3]])

    assert texts("a.xlsx", file) == [f"S\nItem: Tea | Value: {text}\nItem: Cake | Value: 3"]


def test_a_style_that_excel_passes_over_is_no_damage():
    file = rewritten(excel_file(Staff=STAFF), "xl/styles.xml", lambda xml: xml.replace("</fills>", "<fill/></fills>"))

    assert lines("a.xlsx", file)[1] == "Name: Ann | Salary: 61000 | Desk: 4"


def test_tables_beside_each_other_stay_apart():
    rows = [["Cook", "Days", None, "Oven", "Trays"], ["Ann", 4, None, "North", 12], ["Ben", 5, None, "South", 8]]

    assert [line for line in lines("a.xlsx", excel_file(S=rows)) if "|" in line] == [
        *("Cook: Ann | Days: 4", "Cook: Ben | Days: 5"),
        *("Oven: North | Trays: 12", "Oven: South | Trays: 8"),
    ]


def test_an_empty_column_between_figures_of_the_same_rows_parts_nothing():
    rows = [["Cook", "Days", None, "Hours", "Pay"], ["Ann", 4, None, 30, 600], ["Ben", 5, None, 38, 760]]

    assert lines("a.xlsx", excel_file(S=rows))[-1] == "Cook: Ben | Days: 5 | Hours: 38 | Pay: 760"


def test_a_forms_first_row_is_no_header():
    rows = [["Customer", "Acme Ltd"], ["Contact", "Ann"], ["Terms", "Net 30"], ["Limit", 5000]]

    assert lines("a.xlsx", excel_file(S=rows))[-2:] == ["Terms | Net 30", "Limit | 5000"]


def add_slide(deck, title, *paragraphs):
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = title
    for content in paragraphs:
        slide.placeholders[1].text_frame._element.append(parse_xml(f"<a:p {nsdecls('a')}>{content}</a:p>"))
    return slide


def run(text, properties=""):
    return f"<a:r><a:rPr {properties}/><a:t>{text}</a:t></a:r>"


def test_hidden_slides_and_shapes_are_left_out_and_named():
    def fill(deck):
        add_slide(deck, "Layoffs").element.set("show", "0")
        add_slide(deck, "Plan", run("Old figures")).placeholders[1].element.xpath(".//p:cNvPr")[0].set("hidden", "1")
        add_slide(deck, "Goals", run("Grow"))

    found, warnings = read("a.pptx", powerpoint_file(fill))

    assert [(chunk.text, chunk.place["slide"]) for chunk in found] == [("Plan", 2), ("Goals\n\nGrow", 3)]
    assert warnings == ["Left out: the hidden slide 1.", "Left out: hidden shapes."]


def test_a_slides_text_reads_as_it_is_drawn():
    lettered = '<a:pPr><a:buAutoNum type="alphaLcParenR"/></a:pPr>'
    paragraphs = [
        lettered + run("40", 'strike="sngStrike"') + run(" 35"),
        lettered + run("10") + run("6", 'baseline="30000"') + run(" t of CO") + run("2", 'baseline="-25000"'),
    ]

    file = powerpoint_file(lambda deck: add_slide(deck, "Prices", *paragraphs))

    assert lines("a.pptx", file) == ["Prices", "a) ~~40~~ 35", "b) 10⁶ t of CO₂"]


def test_content_of_a_slide_that_is_not_known_is_named():
    file = powerpoint_file(lambda deck: add_slide(deck, "Prices", run("Low") + "<a:novelty/>"))

    assert read("a.pptx", file)[1] == ["Left out: content of a sort that is not known (novelty)."]


def test_a_list_on_a_slide_may_begin_again_at_another_number():
    items = [
        f'<a:pPr><a:buAutoNum type="arabicPeriod" startAt="{start}"/></a:pPr>{run("Go")}' for start in (1, 1, 7, 7)
    ]

    file = powerpoint_file(lambda deck: add_slide(deck, "Steps", *items))

    assert lines("a.pptx", file) == ["Steps", "1. Go", "2. Go", "7. Go", "8. Go"]


def number_lists_in(placeholder):
    numbered = parse_xml(f'<a:lvl1pPr {nsdecls("a")}><a:buAutoNum type="arabicPeriod"/></a:lvl1pPr>')
    placeholder.element.xpath(".//a:lstStyle")[0].append(numbered)


def test_a_list_is_numbered_where_its_layout_says_so():
    def fill(deck):
        number_lists_in(deck.slide_layouts[1].placeholders[1])
        add_slide(deck, "Steps", run("Stop"), run("Go"))
        add_slide(deck, "More", run("Wait"))

    assert lines("a.pptx", powerpoint_file(fill)) == ["Steps", "1. Stop", "2. Go", "More", "1. Wait"]


def test_speakers_notes_are_numbered_where_their_master_says_so():
    def fill(deck):
        number_lists_in(deck.notes_master.placeholders.get(PP_PLACEHOLDER.BODY))
        add_slide(deck, "Steps").notes_slide.notes_text_frame.text = "Stop\nGo"

    assert lines("a.pptx", powerpoint_file(fill)) == ["Steps", "Speaker's notes: 1. Stop", "2. Go"]


def test_a_chart_keeps_both_figures_of_a_point_and_its_axis_title():
    def fill(deck):
        points = XyChartData()
        points.add_series("Latency").add_data_point(50, 12)
        chart = add_slide(deck, "Load").shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, 0, 0, 100, 100, points).chart
        chart.value_axis.axis_title.text_frame.text = "In ms"

    assert {"In ms", "x: 50 | Latency: 12"} <= set(lines("a.pptx", powerpoint_file(fill)))
