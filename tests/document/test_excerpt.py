import pytest
import turbohtml
from hypothesis import given
from hypothesis import strategies as st

from webominer.document import parse
from webominer.document.conversion import to_markdown, to_text
from webominer.document.excerpt import excerpt_html
from webominer.document.facsimile import facsimile_html


def written(html, without=(), **options):
    document = parse(html, "https://shop.example/a/")
    tree = document.tree
    leaves = sorted(tree.texts + tree.find("img") + tree.find("hr") + tree.find("input"))
    return excerpt_html(document, [leaf for leaf in leaves if tree.value[leaf] not in without], **options)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<div><div>one</div><div>two <b>bold</b>, end</div></div>", "one\n\ntwo **bold**, end"),
        ("<div>one<br>two<br><br>three</div>", "one  \ntwo\n\nthree"),
        ("<div>before<p>inside</p>after</div>", "before\n\ninside\n\nafter"),
        ("<ol start=3><li><p>a</p><ul><li>b</ul><li><div>c</div></ol>", "3. a\n   - b\n4. c"),
        ("<a href=x><h3>Lamp</h3></a>", "### [Lamp](https://shop.example/a/x)"),
        ("<ul><li><h3>Lamp</h3>$5<li><h3>Desk</h3>$9</ul>", "### Lamp\n\n$5\n\n### Desk\n\n$9"),
        ("<table><tr><th>a<th>b<tr><td><td>2</table>", "| a | b |\n| --- | --- |\n|  | 2 |"),
        ("<table><tr><td><h1>Title</h1><td><p>Text</table>", "# Title\n\nText"),
        (
            "<pre class=language-py><b>if</b> x:\n  <i>a</i><br>b<button>Copy</button></pre>",
            "```py\nif x:\n  a\nb\n```",
        ),
        ("<pre><div>a</div><div> b</div></pre>", "```\na\n b\n```"),
        ('<span style="text-decoration: line-through">$9</span> $5', "~~$9~~ $5"),
        ('<img data-src="/i.png" src="blank.gif" alt="Lamp">', "![Lamp](https://shop.example/i.png)"),
        ('<a href="javascript:go()">Go</a> &lt;script&gt;', "Go \\<script>"),
    ],
)
def test_structure_survives_and_layout_does_not(html, markdown):
    assert to_markdown(written(html)) == markdown


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>$12<sup>99</sup></p>", "$12.99"),
        ("<p>10<sup>3</sup> metres</p>", "10^3 metres"),
        ("<p>a<p><a href=/><img src=i.png></a><p>b", "a\n\nb"),
        ("<span>Colour</span><span>Red</span>", "Colour Red"),
        ("<span>T</span><span>he</span> un<b>bent</b>", "The unbent"),
    ],
)
def test_neighbouring_texts_read_as_they_were_shown(html, text):
    assert to_text(written(html)) == text


def test_a_cell_that_is_left_out_keeps_its_column():
    html = written("<table><tr><td>a<td>b<td>c<tr><td>d<td>e<td>f</table>", without=("a", "f"))
    assert to_markdown(html).splitlines()[::2] == ["|  | b | c |", "| d | e |  |"]


def test_styles_are_kept_on_request_but_never_load_or_move_anything():
    html = '<p style="color: red; position: fixed; background-color: url(//x.example)">a</p>'
    assert written(html) == "<p>a</p>"
    assert written(html, styles=True) == '<p style="color: red">a</p>'


def test_deep_nesting_is_written_flat():
    assert to_text(written("<blockquote><ul><li><b>" * 3000 + "deep")).endswith("deep")


def test_the_facsimile_numbers_elements_as_the_tree_does():
    document = parse("<form><ul><li><x-card>Lamp</x-card><li hidden>Desk</ul></form>")
    copy = turbohtml.parse(facsimile_html(document))
    assert copy.select_one(f'[data-node="{document.tree.find("x-card")[0]}"]').text.strip() == "Lamp"
    assert copy.select_one("[hidden]").text.strip() == "Desk"


PIECES = [
    *(f"<{tag}>" for tag in ["p", "li", "ul", "table", "td", "pre", "svg", "math", "noscript", "xmp", "form", "h1"]),
    *("</p>", "</table>", "</pre>", "text", "&lt;script&gt;", "<script>go()</script>", "<style>p{}</style>"),
    '<img src=x onerror=go() alt="&quot; onload=&quot;go()">',
    '<a href=" java\nscript:go()">',
    '<a href="/&quot; onclick=&quot;go()">',
    '<input type=image src=x value="&quot;><script>" autofocus onfocus=go()>',
    '<b style="color:expression(go());font-family:&quot;><script>">',
    "<iframe srcdoc='<script>go()</script>'></iframe>",
]
SAFE_ATTRIBUTES = {"href", "src", "alt", "type", "value", "disabled", "data-node"}


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12))
def test_nothing_that_runs_is_ever_written(pieces):
    html = "".join(pieces)
    for output in written(html, styles=True), facsimile_html(parse(html, "https://shop.example/")):
        for element in turbohtml.parse(output).select("body *"):
            assert element.tag not in ("script", "style", "iframe", "svg", "math", "form", "noscript", "xmp")
            assert set(element.attrs) <= SAFE_ATTRIBUTES
            assert (element.attr("href") or "https://").startswith("https://")
