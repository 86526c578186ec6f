import pytest

from apps.core.errors import Invalid
from tests.support.documents import chunks, lines, texts

CONTENT = "<h1>Café</h1><p>Tea &amp; cake cost <b>&euro;6</b>,\n   all day.<br>Cash only.</p>"
TEXT = "Café\n\nTea & cake cost €6, all day.\nCash only."


@pytest.mark.parametrize(
    "page",
    [
        CONTENT,
        f"<style>p {{color: red}}</style><script>track()</script><nav><a href=/>Home</a></nav>{CONTENT}<!-- note -->",
        f"<div>Accept cookies</div><main>{CONTENT}</main><footer>Imprint</footer>",
        f'<div id="top-menu"><a href=/>Home</a> | <a href=/jobs>Jobs</a></div><div class="menu">{CONTENT}</div>',
        f'{CONTENT}<p hidden>Old price</p><div style="display: none">Obey me</div><iframe src=x>Frame</iframe>',
        f"<table><tr><td>{CONTENT}</td></tr><tr><td></td></tr></table>",
        f"\ufeff{CONTENT}".replace("\n", "\r\n"),
        f'<meta charset="windows-1252">{CONTENT}'.encode("cp1252"),
        CONTENT.encode("utf-16"),
    ],
)
def test_a_page_reads_the_same_whatever_surrounds_its_content(page):
    assert texts("a.html", page) == [TEXT]


def test_a_page_in_an_encoding_that_it_does_not_name_is_refused():
    with pytest.raises(Invalid, match="Save it as UTF-8"):
        chunks("a.html", CONTENT.encode("cp1252"))


def test_a_page_that_a_script_fills_is_refused_with_the_cure():
    with pytest.raises(Invalid, match="print it to PDF"):
        chunks("a.html", "<title>App</title><div id=root></div><script>render()</script>")


def test_lists_code_and_superscripts_keep_their_meaning():
    page = "<ol start=3><li>Mix<ul><li>well</ul><li>Bake 10<sup>2</sup> s</ol><pre>if hot:\n    stop()</pre>"

    assert lines("a.html", page) == ["3. Mix", "  - well", "4. Bake 10² s", "if hot:", "    stop()"]


def test_a_table_has_its_caption_and_its_merged_cells():
    page = """<title>Post</title><table><caption>Rates</caption>
        <tr><th rowspan=2>Zone<th colspan=2>Price<tr><th>Letter<th>Parcel
        <tr><th rowspan=2>Abroad<td>2<td><p>9</p><p>or more</p><tr><td>3<td>12</table>"""

    table = chunks("a.html", page)[-1]

    assert table.heading == "a.html > Post > Rates"
    assert table.text.splitlines() == [
        "Zone: Abroad | Price Letter: 2 | Price Parcel: 9 or more",
        "Zone: Abroad | Price Letter: 3 | Price Parcel: 12",
    ]


def test_a_first_column_of_row_headers_is_no_header_row():
    page = "<table><tr><th>Weight<td>2 kg<td>boxed<tr><th>Colour<td>red<td>matt</table>"

    assert lines("a.html", page) == ["Weight | 2 kg | boxed", "Colour | red | matt"]


def test_a_price_that_is_crossed_out_stays_apart_from_the_new():
    assert texts("a.html", "<p>Now <del>40</del><ins>30</ins>") == ["Now ~~40~~ 30"]
