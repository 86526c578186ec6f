import pytest

from apps.core.errors import Invalid
from tests.support.documents import chunks, lines, read, texts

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


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ('<span style="text-decoration: line-through">40</span> 35', ["~~40~~ 35"]),
        ("<style>.was {text-decoration-line: line-through}</style><b class=was>40</b> 35", ["~~40~~ 35"]),
        ("CO<sub>2</sub> and 2<sup>n</sup>", ["CO₂ and 2^n"]),
        ("<p><input type=checkbox checked>Rain<p><input type=checkbox>Snow", ["☒ Rain", "☐ Snow"]),
        (
            '<ul><li><div class="checkbox checkbox-on"></div>Rain<li><div class="checkbox checkbox-off"></div>Snow',
            ["- ☒ Rain", "- ☐ Snow"],
        ),
        ("<ul><li data-inline-task-id=1 class=checked>Rain<li data-inline-task-id=2>Snow", ["- ☒ Rain", "- ☐ Snow"]),
        ("<ol type=a start=2><li>Rain<li>Snow", ["b. Rain", "c. Snow"]),
        ("<ol start=0><li>Rain</li><ol><li>Hail</ol><li>Snow", ["0. Rain", "  1. Hail", "1. Snow"]),
        ("<style>ol {list-style: upper-roman}</style><ol><li>Rain", ["I. Rain"]),
        ("<style>#old {display: none} p {display: block}</style><p id=old>25<p>39", ["39"]),
        ("<style>.yes::before {content: '✓'}</style>SSO<span class=yes></span>", ["SSO ✓"]),
        ("<table><tr><th>Plan<th>SSO<tr><td>Plus<td><svg><title>Yes</title></svg></table>", ["Plan: Plus | SSO: Yes"]),
        ("10<span style='display: block'>20</span>", ["10 20"]),
        ("<pre>cd app<br>ls</pre>", ["cd app", "ls"]),
        ("<table><tr><th>Step<th>Run<tr><td>1<td><pre>cd app\nls</pre></table>", ["Step: 1 | Run: cd app", "ls"]),
        ("No.<blockquote type=cite>Is it 55?</blockquote>", ["No.", "> Is it 55?"]),
        ("Due <input type=date value=2025-03-14><select multiple><option>Gold</select>", ["Due 2025-03-14"]),
        ("<math><mn>2</mn><mfrac><mn>1</mn><mrow><mn>2</mn><mi>b</mi></mrow></mfrac></math>", ["2(1/(2b))"]),
        ("<math><msup><mi>x</mi><mn>2</mn></msup><mi>y</mi></math>", ["(x^2)y"]),
        ("Size: <select><option>S<option selected>M</select>", ["Size: M"]),
        ("<math><mfrac><mi>a</mi><mn>12</mn></mfrac></math>", ["a/12"]),
        (
            "<table><tr><th>Room<th>Kit<tr><td>Attic<td><table><tr><th>Desks<th>Chairs<tr><td>6<td>8</table></table>",
            ["Room: Attic | Kit: Desks: 6, Chairs: 8"],
        ),
        (
            '<ac:structured-macro ac:name="code"><ac:parameter ac:name="language">bash</ac:parameter>'
            "<ac:plain-text-body><![CDATA[sort <in >out]]></ac:plain-text-body></ac:structured-macro>",
            ["sort <in >out"],
        ),
    ],
)
def test_a_page_reads_as_it_is_drawn(page, shown):
    assert lines("a.html", page) == shown


@pytest.mark.parametrize(
    ("more", "named"),
    [
        ("<style>.draft {display: none}</style><p class=draft>Old price", "hidden text"),
        ("<iframe src=prices.html></iframe>", "embedded pages and files"),
        ("<img src=prices.png>", "pictures"),
        ('<ac:structured-macro ac:name="jira"/>', "what Confluence fills in (jira)"),
    ],
)
def test_what_is_left_out_is_named(more, named):
    found, warnings = read("a.html", CONTENT + more)

    assert ([chunk.text for chunk in found], warnings) == ([TEXT], [f"Left out: {named}."])
