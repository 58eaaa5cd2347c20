import csv
import io
import json
from pathlib import Path

import pytest

import webominer
from tests.mining.pages import NAMES, URL, card, grid, html


@pytest.fixture
def saved(run):
    Path("page.html").write_text(html(grid(3)))
    return "page.html"


def test_json_is_the_whole_page_and_the_default_in_a_pipe(run, saved):
    result = run("extract", saved, "--url", URL)
    assert (result.code, result.err) == (0, "")
    assert json.loads(result.out) == webominer.extract(html(grid(3)), url=URL).to_dict()


def test_jsonl_and_csv_are_the_products(run, saved):
    lines = [json.loads(line) for line in run("extract", saved, "--url", URL, "--format", "jsonl").out.splitlines()]
    rows = list(csv.DictReader(io.StringIO(run("extract", saved, "--url", URL, "--format", "csv").out)))
    for records in (lines, rows):
        assert [(record["name"], record["price"]) for record in records] == [
            (NAMES[0], "20.50"),
            (NAMES[1], "27.50"),
            (NAMES[2], "34.50"),
        ]


def test_a_table_shows_page_text_as_text(run):
    page = html(f"<ul>{card(0, name='[bold]Lamp[/bold] &#27;[2J')}{card(1)}</ul>")
    result = run("extract", "-", "--url", URL, "--format", "table", stdin=page.encode())
    assert "[bold]Lamp[/bold]" in result.out
    assert "20.50" in result.out
    assert "\x1b" not in result.out


def test_an_address_is_fetched(run, serve):
    server = serve({"/pans": html(grid(3))})
    page = json.loads(run("extract", server.url.rstrip("/") + "/pans").out)
    assert page["products"][0]["url"] == server.url.rstrip("/") + "/p/0"


def test_without_an_address_links_stay_relative_and_it_says_so(run, saved):
    result = run("extract", saved)
    assert json.loads(result.out)["products"][0]["url"] == "/p/0"
    assert "--url" in result.err


def test_explain_gives_the_region_and_each_column(run):
    Path("sale.html").write_text(html(grid(4, price="<s>$30.00</s> <b>$24.00</b> <i>Save $6.00</i>")))
    result = run("extract", "sale.html", "--url", URL, "--explain")
    for words in ("main  4 × li in ul", "name: a in 4 of 4 cards", "30.00 USD: regular price (struck through"):
        assert words in result.err
    assert "6.00 USD: passed over (saving" in result.err
    assert len(json.loads(result.out)["products"]) == 4


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<p>Closed on Sundays.</p>", "no block on it has a name and a price"),
        ('<div id="root"></div><script src="a.js"></script>', "--render"),
    ],
)
def test_no_products_is_a_success_that_says_why(run, page, cause):
    result = run("extract", "-", stdin=page.encode())
    assert result.code == 0
    assert result.err.startswith("No products found")
    assert cause in result.err


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"%PDF-1.4", "PDF"), (None, "bad.html")])
def test_bad_input_gets_one_sentence(run, content, cause):
    if content is not None:
        Path("bad.html").write_bytes(content)
    result = run("extract", "bad.html")
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert cause in result.err


def test_one_bad_source_among_several_exits_with_3(run, saved):
    result = run("extract", saved, "missing.html", "--url", URL, "--format", "jsonl")
    assert result.code == 3
    assert [json.loads(line)["source_page"] for line in result.out.splitlines()] == [saved] * 3


def test_a_malformed_url_is_wrong_usage(run, saved):
    assert run("extract", saved, "--url", "shop.example").code == 2
