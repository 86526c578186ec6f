"""What Word draws and does not store as text, and what it stores and does not show."""

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.support.documents import lines, read
from tests.support.files import rewritten, word_file, word_of, word_table


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def item(text, list_id, depth):
    numbered = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return paragraph(f"<w:pPr>{numbered}</w:pPr>", run(text))


def styled(text, style):
    return paragraph(f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>', run(text))


def level(depth, style, template, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>{more}'
        f'<w:lvlText w:val="{template}"/></w:lvl>'
    )


def numbering(*levels):
    """List 90, and list 91, which begins again at 7."""
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    return (
        f'<w:abstractNum w:abstractNumId="90">{"".join(levels)}</w:abstractNum>'
        '<w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num>'
        f'<w:num w:numId="91"><w:abstractNumId w:val="90"/>{restart}</w:num>'
    )


def shown(file):
    return [line.strip() for line in lines("a.docx", file)]


def test_clauses_have_the_numbers_that_word_shows():
    levels = numbering(
        level(0, "decimal", "%1.", '<w:pStyle w:val="Article"/>'),
        level(1, "decimal", "%1.%2"),
        level(2, "lowerLetter", "(%3)"),
    )
    article = (
        '<w:style w:type="paragraph" w:styleId="Article"><w:name w:val="Article"/>'
        '<w:pPr><w:numPr><w:numId w:val="90"/></w:numPr><w:outlineLvl w:val="0"/></w:pPr></w:style>'
    )
    body = [
        styled("Rent", "Article"),
        item("Due date", 90, 1),
        item("Arrears", 90, 1),
        item("interest", 90, 2),
        item("costs", 90, 2),
        styled("Keys", "Article"),
        item("Return", 90, 1),
    ]

    assert shown(word_of("".join(body), numbering=levels, styles=article)) == [
        *("1. Rent", "1.1 Due date", "1.2 Arrears", "(a) interest", "(b) costs"),
        *("2. Keys", "2.1 Return"),
    ]


def test_a_list_that_begins_again_has_its_own_start():
    body = item("One", 90, 0) + item("Seven", 91, 0) + item("Eight", 91, 0)

    assert shown(word_of(body, numbering=numbering(level(0, "upperRoman", "%1)")))) == [
        "I) One",
        "VII) Seven",
        "VIII) Eight",
    ]


def math(*parts):
    return f"<m:oMath {nsdecls('m')}>{''.join(parts)}</m:oMath>"


def term(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def fraction(above, below):
    return f"<m:f><m:num>{term(above)}</m:num><m:den>{term(below)}</m:den></m:f>"


def box(state):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox>{state}</w:checkBox></w:ffData></w:fldChar></w:r>'
        '<w:r><w:instrText>FORMCHECKBOX</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (math(term("S="), fraction("a+b", "12"), term("+3")), "S=(a+b)/12+3"),
        (math(fraction("1", "2"), term("m")), "(1/2)m"),
        (math(f"<m:sSup><m:e>{term('r')}</m:e><m:sup>{term('2')}</m:sup></m:sSup>"), "r^2"),
        (math(f"<m:rad><m:deg/><m:e>{term('n')}</m:e></m:rad>"), "√(n)"),
        (run("20 ") + symbol("Symbol", "F06D") + run("g"), "20 µg"),
        (run("pH ") + run("³", '<w:rFonts w:ascii="Symbol"/>') + run(" 7"), "pH ≥ 7"),
        (box("<w:checked/>") + run(" Rain ") + box('<w:default w:val="0"/>') + run(" Snow"), "☒ Rain ☐ Snow"),
        (box('<w:default w:val="1"/><w:checked w:val="0"/>') + run(" Hail"), "☐ Hail"),
        (symbol("Wingdings", "F0FE") + run(" Rain ") + symbol("Wingdings", "F0A8") + run(" Snow"), "☒ Rain ☐ Snow"),
        (run("Now ") + run("4", "<w:dstrike/>") + run("0", "<w:dstrike/>") + run("35"), "Now ~~40~~ 35"),
        (run("Now ") + run("35", '<w:strike w:val="0"/>'), "Now 35"),
        (run("10") + run("-3", '<w:vertAlign w:val="superscript"/>'), "10⁻³"),
        (run("2") + run("n", '<w:vertAlign w:val="superscript"/>'), "2^n"),
        (run("1") + run("st", '<w:vertAlign w:val="superscript"/>'), "1st"),
        (run("Total 1200", '<w:position w:val="2"/>'), "Total 1200"),
        (run("m") + run("2", '<w:position w:val="6"/>'), "m²"),
        (math(fraction("a", "2b")), "a/(2b)"),
        (run("CO") + run("2", '<w:vertAlign w:val="subscript"/>'), "CO₂"),
    ],
)
def test_running_text_reads_as_it_is_drawn(content, text):
    found, warnings = read("a.docx", word_of(paragraph(content)))

    assert ([chunk.text for chunk in found], warnings) == ([text], [])


def test_a_style_can_cross_text_out():
    style = '<w:style w:type="character" w:styleId="Old"><w:name w:val="Old"/><w:rPr><w:strike/></w:rPr></w:style>'

    assert shown(word_of(paragraph(run("40", '<w:rStyle w:val="Old"/>'), run(" 35")), styles=style)) == ["~~40~~ 35"]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (paragraph(run("Salary", "<w:vanish/>")), "hidden text"),
        (paragraph("<w:del><w:r><w:delText>Salary</w:delText></w:r></w:del>"), "tracked as deleted"),
        (paragraph(symbol("Wingdings", "F045")), "the font Wingdings"),
        (paragraph("<w:r><w:drawing/></w:r>"), "drawings"),
        ("<w:novelty/>", "not known (novelty)"),
        (paragraph("<w:novelty/>"), "not known (novelty)"),
        (paragraph("<w:r><w:novelty/></w:r>"), "not known (novelty)"),
    ],
)
def test_what_is_left_out_is_named(body, named):
    [chunk], [warning] = read("a.docx", word_of(paragraph(run("Shown")) + body))

    assert named in warning
    assert "Salary" not in chunk.text


def test_comments_and_page_headers_are_named():
    def fill(document):
        document.add_comment(document.add_paragraph("Shown").runs, "Is this right?")
        document.sections[0].header.paragraphs[0].text = "Draft, do not use"

    assert sorted(read("a.docx", word_file(fill))[1]) == ["Left out: comments.", "Left out: page headers and footers."]


@pytest.mark.parametrize(
    ("content_type", "text", "warnings"),
    [("text/html", ["The gutter leaks."], 0), ("application/rtf", [], 1)],
)
def test_an_embedded_page_is_read_and_another_file_is_named(content_type, text, warnings):
    def fill(document):
        part = Part(PackURI("/word/embedded"), content_type, b"<p>The gutter leaks.</p>", document.part.package)
        link = document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.A_F_CHUNK)
        document.add_paragraph("Report")._element.addnext(parse_xml(f'<w:altChunk {nsdecls("w", "r")} r:id="{link}"/>'))

    assert shown(word_file(fill)) == ["Report", *text]
    assert len(read("a.docx", word_file(fill))[1]) == warnings


def test_a_table_inside_a_cell_keeps_its_columns():
    def fill(document):
        outer = word_table(document, [["Room", "Floor", "Kit"], ["Attic", "4", ""]])
        word_table(outer.cell(1, 2), [["Desks", "Chairs", "Screens"], ["6", "8", "2"]])

    assert shown(word_file(fill)) == ["Room: Attic | Floor: 4 | Kit: Desks: 6, Chairs: 8, Screens: 2"]


@pytest.mark.parametrize("target", ["media/gone.png", "NULL", "#bookmark"])
def test_a_link_to_a_part_that_is_missing_is_no_damage(target):
    link = f'<Relationship Id="rId99" Type="{docx.opc.constants.RELATIONSHIP_TYPE.IMAGE}" Target="{target}"/>'

    def add_link(xml):
        return xml.replace("</Relationships>", f"{link}</Relationships>")

    assert shown(rewritten(word_of(paragraph(run("Shown"))), "word/_rels/document.xml.rels", add_link)) == ["Shown"]


def test_a_cell_may_hold_only_its_automatic_number():
    rows = [(paragraph(run("No")), "Step", "Who"), (item("", 90, 0), "Drain", "Ops")]
    body = "".join(
        f"<w:tr><w:tc>{first}</w:tc>{''.join(f'<w:tc>{paragraph(run(text))}</w:tc>' for text in rest)}</w:tr>"
        for first, *rest in rows
    )

    file = word_of(f"<w:tbl>{body}</w:tbl>", numbering=numbering(level(0, "decimal", "%1.")))

    assert shown(file) == ["No: 1. | Step: Drain | Who: Ops"]
