from datetime import date, datetime

import pytest
from docx.enum.style import WD_STYLE_TYPE
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.support.documents import chunks, lines, read, texts
from tests.support.files import excel_file, powerpoint_file, rewritten, word_file, word_table

GRADES = [["Grade", "Days"], ["Junior", "25"], ["Senior", "28"]]
SPELLED = ["Grade: Junior | Days: 25", "Grade: Senior | Days: 28"]


def test_word_keeps_headings_lists_and_tables_in_their_order():
    def fill(document):
        document.core_properties.title = "Staff guide"
        document.styles.add_style("Chapter", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Heading 1"]
        document.add_paragraph("Leave", "Chapter")
        word_table(document, GRADES)
        document.add_heading("Asking", 2)
        for style, text in [("List Number", "Ask"), ("List Number", "Wait"), ("List Bullet", "Patiently")]:
            document.add_paragraph(text, style)

    table, steps = chunks("a.docx", word_file(fill))

    assert table.text.splitlines() == ["Leave", *SPELLED]
    assert steps.text.split("\n\n") == ["Asking", "1. Ask", "2. Wait", "- Patiently"]
    assert steps.heading == "a.docx > Staff guide > Leave > Asking"


@pytest.mark.parametrize(
    "markup",
    [
        "<w:ins><w:r><w:t>five</w:t></w:r></w:ins><w:del><w:r><w:delText>nine</w:delText></w:r></w:del>",
        "<w:hyperlink><w:r><w:t>fi</w:t></w:r><w:r><w:t>ve</w:t></w:r></w:hyperlink>",
        "<w:sdt><w:sdtContent><w:r><w:t>five</w:t></w:r></w:sdtContent></w:sdt>",
        "<w:r><w:instrText>REF days</w:instrText></w:r><w:r><w:t>five</w:t></w:r>",
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r><w:r><w:t>five</w:t></w:r>",
        "<w:r><w:pict><w:txbxContent><w:p><w:r><w:t>five</w:t></w:r></w:p></w:txbxContent></w:pict></w:r>",
    ],
    ids=["tracked", "link", "control", "field", "hidden", "text box"],
)
def test_word_reads_what_the_page_shows(markup):
    plain = word_file(lambda document: document.add_paragraph("here"))

    changed = rewritten(plain, "word/document.xml", lambda xml: xml.replace("<w:r><w:t>here</w:t></w:r>", markup))

    assert texts("a.docx", changed) == ["five"]


def test_words_merged_cells_stand_for_every_row_and_column_that_they_cover():
    def fill(document):
        rows = [["Team", "Days", ""], ["", "Min", "Max"], ["Sales", "20", "25"], ["", "22", "28"]]
        table = word_table(document, rows)
        for one, other in [((0, 0), (1, 0)), ((0, 1), (0, 2)), ((2, 0), (3, 0))]:
            table.cell(*one).merge(table.cell(*other))

    assert lines("a.docx", word_file(fill))[-1] == "Team: Sales | Days Min: 22 | Days Max: 28"


def test_two_columns_of_labels_and_values_get_no_header():
    file = word_file(lambda document: word_table(document, [["Owner", "Ann"], ["State", "Draft"]]))

    assert lines("a.docx", file) == ["Owner | Ann", "State | Draft"]


def test_excel_reads_every_sheet_with_its_title_and_its_row_numbers():
    file = excel_file(
        lambda workbook: workbook["Leave"].merge_cells("A1:B1"),
        Leave=[["Days a year"], [], *GRADES],
        Empty=[],
        Sites=[[], [None, "Town", "Staff"], [None, "Ghent", 21]],
    )

    title, leave, sites = chunks("a.xlsx", file)

    assert (title.text, leave.text.splitlines()) == ("Leave\n\nDays a year", ["Leave", *SPELLED])
    assert (leave.place["sheet"], leave.place["rows"], leave.heading) == (
        "Leave",
        [4, 5],
        "a.xlsx > Leave > Days a year",
    )
    assert sites.text == "Sites\nTown: Ghent | Staff: 21"


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (date(2025, 3, 14), "dd/mm/yy", "2025-03-14"),
        (datetime(2025, 3, 14, 9, 30), "dd/mm/yy hh:mm", "2025-03-14 09:30:00"),  # noqa: DTZ001
        (0.1 + 0.2, "General", "0.3"),
        (0.075, "0.0%", "7.5%"),
        (2134, "00000", "02134"),
        (21341207, "00000\\-0000", "02134-1207"),
        (6175550123, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(617) 555-0123"),
        (42, '"INV-"0000', "INV-0042"),
        (1, '"Yes";;"No"', "Yes"),
        (1234567, "#\\ ##0", "1234567"),
        ("Ann", '"Dr. "@', "Dr. Ann"),
        (19.5, "#,##0.00 [$€-407]", "19.50 €"),
        (19.5, '"$"#,##0.00', "$19.50"),
        (19.5, "[$-409]0.0", "19.5"),
        (12, '0 "kg"', "12 kg"),
        (12500, '0,"k"', "12.5k"),
        (15, "0\\%", "15%"),
        (5, '"max. "0" days"', "max. 5 days"),
        (12, '$0.00"/kg"', "$12.00/kg"),
        (3, '"Q"0', "Q3"),
        (20, "0°C", "20°C"),
        (2.125, 'General" m"', "2.125 m"),
        (2.125, "0.0", "2.125"),
        (1.5, "# ?/8", "1.5"),
        (-500, '0" Cr";0" Dr"', "500 Dr"),
        (-500, "$#,##0_);[Red]($#,##0)", "-$500"),
        (1.5, "[h]:mm", "36:00:00"),
        (True, "General", "TRUE"),
    ],
)
def test_a_cell_reads_as_what_it_means(value, number_format, shown):
    def adjust(workbook):
        workbook["S"]["B2"].number_format = number_format

    assert (
        lines("a.xlsx", excel_file(adjust, S=[["Item", "Value"], ["Tea", value]]))[-1] == f"Item: Tea | Value: {shown}"
    )


def test_a_formula_gives_its_saved_value_and_one_without_is_reported():
    file = excel_file(S=[["Item", "Total"], ["Tea", "=2*3"], ["Jam", "=4*5"]])
    saved = rewritten(file, "xl/worksheets/sheet1.xml", lambda xml: xml.replace("2*3</f><v></v>", "2*3</f><v>6</v>"))

    [chunk], [warning] = read("a.xlsx", saved)

    assert chunk.text == "S\nItem: Tea | Total: 6\nItem: Jam"
    assert "1 formula(s) with no saved value" in warning


def test_a_cell_merged_downwards_is_in_each_of_its_rows_whatever_size_the_sheet_claims():
    rows = [["Team", "Name", "Days"], ["Sales", "Ann", 20], [None, "Bob", 22]]
    file = excel_file(lambda workbook: workbook["S"].merge_cells("A2:A3"), S=rows)
    undersized = rewritten(file, "xl/worksheets/sheet1.xml", lambda xml: xml.replace('ref="A1:C3"', 'ref="A1:A1"'))

    assert lines("a.xlsx", undersized)[-1] == "Team: Sales | Name: Bob | Days: 22"


def test_a_slide_comes_with_its_title_its_groups_its_table_its_chart_and_its_notes():
    def fill(deck):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = "Leave"
        slide.shapes.add_group_shape().shapes.add_textbox(0, 2000, 900, 900).text = "More than last year"
        table = slide.shapes.add_table(3, 2, 0, 3000, 900, 900).table
        for cell, text in zip(table.iter_cells(), [text for row in GRADES for text in row], strict=True):
            cell.text = text
        figures = CategoryChartData()
        figures.categories = [date(2025, 5, 1), date(2025, 6, 1)]
        figures.add_series("Taken", [0.04, 0.095], "0.0%")
        slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 5000, 900, 900, figures)
        slide.notes_slide.notes_text_frame.text = "Mention the union."
        deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 900, 900).text = "Questions?"

    assert [(chunk.place["slide"], chunk.text) for chunk in chunks("a.pptx", powerpoint_file(fill))] == [
        (1, "Leave\n\nMore than last year"),
        (1, "\n".join(["Leave", *SPELLED])),
        (1, "Leave\ncolumn 1: 2025-05-01 | Taken: 4.0%\ncolumn 1: 2025-06-01 | Taken: 9.5%"),
        (1, "Leave\n\nSpeaker's notes: Mention the union."),
        (2, "Questions?"),
    ]


def test_notes_on_a_sheet_are_no_header():
    notes = [["Read me"], ["Days are working days"], ["Ask first"], ["Be kind"]]

    read_lines = lines("a.xlsx", excel_file(Notes=notes, Leave=[*notes, *GRADES]))

    assert (read_lines[1:3], read_lines[-2:]) == (["Read me", "Days are working days"], SPELLED)
