import json

import pytest

PROSE = "Lamps have lit our desks for a century, and a good one still outlasts the desk that it stands on."
PAGE = f"""<title>Lamps</title>
<div><h3>Browse</h3>
<ul><li><a href=/a>Chairs</a> (12)<li><a href=/b>Desks</a> (3)<li><a href=/c>Sofas</a> (7)</ul></div>
<div>
  <h1>Lamps</h1><p style="color: red">{PROSE} See <a href=/guide>our guide</a>.</p>
  <p>We like <a rel=sponsored href="https://paid.example/">this bulb</a> for reading in the evening.</p>
  <img src=/lamp.jpg alt="A lamp"><img src=/count.gif width=1 height=1>
  <div class="ad-slot">Cheap flights</div>
  <a href="https://ad.doubleclick.net/1"><img src="/win.png" alt="Win"></a>
  <table><tr><td>|<td>Top</table><table><tr><td>Watts<td>40</table>
  <form><label>Email <input name=e placeholder=Address></label><button>Join</button></form>
  <p hidden>Unseen</p><script>track()</script>
</div>"""


@pytest.fixture
def clean(run):
    def call(*options, page=PAGE):
        result = run("clean", "-", "--url", "https://shop.example/", *options, stdin=page.encode())
        assert result.code == 0, result.err
        return result.out

    return call


def test_the_default_pipeline(clean):
    assert clean().split("\n\n") == [
        "# Lamps",
        f"{PROSE} See [our guide](https://shop.example/guide).",
        "We like this bulb for reading in the evening.",
        "![A lamp](https://shop.example/lamp.jpg)",
        "| Watts | 40 |\n| --- | --- |",
        "## Removed links",
        "- Chairs: <https://shop.example/a>\n- Desks: <https://shop.example/b>\n- Sofas: <https://shop.example/c>\n",
    ]


@pytest.mark.parametrize(
    ("options", "comes", "goes"),
    [
        ("--keep-ads", "Cheap flights", None),
        ("--keep-link-lists", "Browse", "Removed links"),
        ("--link-ratio 5", "Browse", "Removed links"),
        ("--keep-empty-tables", "Top", None),
        ("--table-chars 20", None, "Watts"),
        ("--no-list-links", None, "Chairs"),
        ("--ignore images", "Join", "lamp.jpg"),
        ("--ignore Links,forms", "our guide: ", ">our guide</a>"),
        ("--ignore none", 'style="color: red"', None),
    ],
)
def test_each_stage_is_switched_or_tuned(clean, options, comes, goes):
    before, after = clean("-f", "html"), clean("-f", "html", *options.split())
    assert not comes or (comes in after and comes not in before)
    assert not goes or (goes in before and goes not in after)


def test_a_product_grid_is_no_link_list(clean):
    card = "<li><a href=/p{0}><img src=/{0}.jpg></a><a href=/p{0}>Lamp model {0}</a> ${0}9.00 <a href=/cart>Buy</a>"
    text = clean("-f", "text", page=f"<h1>Lamps</h1><ul>{''.join(map(card.format, range(1, 7)))}</ul>")
    assert all(f"Lamp model {number} ${number}9.00" in text for number in range(1, 7))


def test_teasers_that_are_one_link_each_are_no_link_list(clean):
    page = "".join(f"<p><a href=/{number}>{PROSE} {PROSE}</a>" for number in range(3))
    assert clean("--no-list-links", page=page).count(PROSE) == 6


def test_the_extension_chooses_the_format(clean, tmp_path):
    for name in ("a.html", "a.txt", "a.md", "a.json"):
        assert clean("--main", "-o", name) == ""
    assert (tmp_path / "a.html").read_text().startswith("<!doctype html>")
    assert (tmp_path / "a.txt").read_text().startswith("Lamps\n\n")
    assert (tmp_path / "a.md").read_text().startswith('---\ntitle: "Lamps"\n---\n\n# Lamps\n\n')
    assert json.loads((tmp_path / "a.json").read_text())["title"] == "Lamps"


@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_a_byline_stays_text(clean, markup):
    page = f'<title><script>go()</script></title><meta name=author content="&quot;><script>"><p>{PROSE}'
    assert "<script" not in clean("--main", "-f", markup, page=page)


def test_a_page_cannot_drive_the_terminal(clean):
    assert clean("-f", "text", page="<p>a\x1b[2Jb</p>") == "a[2Jb\n"


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("--main --feature text", 2, "only one"),
        ("--cluster", 2, "needs a feature"),
        ("--ignore tables", 2, "does not know 'tables'"),
        ("-o page.pdf", 2, "add --format"),
        ("--blocklist missing.txt", 1, "missing.txt cannot be read"),
    ],
)
def test_a_mistake_gets_one_sentence(run, options, code, message):
    result = run("clean", "-", *options.split(), stdin=PAGE.encode())
    assert (result.code, result.out, message in result.err) == (code, "", True)


def links(*names):
    return "<ul>" + "".join(f"<li><a href=/{name}>{name}</a>" for name in names) + "</ul>"


JOB = "<div class=job><h3><a href=/j{0}>Job {0}</a></h3><b>Town {0}</b><p>Full time</p></div>"
PARTS = f"""<nav>{links(*"abcdefghijklmn")}</nav>
<div><h2>Story</h2><p>{PROSE}<p>{PROSE}</p><ul><li>One point<li>Another</ul></div>
<div>{"".join(f"<div><img src=/{number}.jpg alt=photo{number}></div>" for number in range(4))}</div>
<div>{"".join(map(JOB.format, range(1, 5)))}</div>
<div><p>Afterword. {PROSE} {PROSE[:60]}</p><hr>Small print</div><footer>{links(*"opqrstuvwxyz")}</footer>"""


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("text", {"Story", "Another"}),
        ("text --cluster", {"Story", "Another", "Afterword"}),
        ("links", {"[g]"}),
        ("links --cluster", {"[g]", "[z]"}),
        ("images", {"photo0", "photo3"}),
        ("records", {"Job 1", "Town 4"}),
    ],
)
def test_a_feature_keeps_its_best_block_or_cluster(clean, options, kept):
    markdown = clean("--feature", *options.split(), page=PARTS)
    probes = {"Story", "Another", "Afterword", "Small print", "[g]", "[z]", "photo0", "photo3", "Job 1", "Town 4"}
    assert {probe for probe in probes if probe in markdown} == kept


def test_a_feature_that_the_page_lacks_is_reported(run):
    result = run("clean", "-", "--feature", "images", stdin=PROSE.encode())
    assert (result.code, result.out, result.err) == (0, "", "No block of the page has images.\n")
