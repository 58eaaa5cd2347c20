import gzip
import zipfile
from pathlib import Path

import pytest

import webominer
from tests.support.crawling import goods, list_page
from tests.support.server import Reply
from webominer.document.limits import MAX_PAGE_BYTES
from webominer.sources import sheets, streams

TABLE = "date,shop,name,price,currency\n2025-03-01,Mine,Lamp,20,USD\n"


@pytest.fixture(scope="module")
def bomb():
    return gzip.compress(b" " * (MAX_PAGE_BYTES + 1), compresslevel=1)


def test_a_page_that_unpacks_past_the_limit_is_refused_from_any_source(run, serve, bomb):
    Path("page.html.gz").write_bytes(bomb)
    server = serve({"/": Reply(bomb, headers={"Content-Encoding": "gzip"})})

    for result in (
        run("extract", "page.html.gz"),
        run("extract", "-", stdin=bomb),
        run("extract", server.url),
        run("load", "page.html.gz", "--url", server.url),
    ):
        assert (result.code, result.err.count("\n"), " MB" in result.err) == (1, 1, True)


def test_a_table_may_be_larger_than_a_page(run, sqlite_db):
    Path("prices.csv").write_text(TABLE + (" " * 2**16 + "\n") * (MAX_PAGE_BYTES >> 16))

    assert "1 offer" in run("load", "prices.csv", "--db", sqlite_db).err


@pytest.mark.parametrize("name", ["prices.csv", "prices.csv.gz", "prices.xlsx"])
def test_a_table_past_its_own_limit_is_refused(run, monkeypatch, name):
    monkeypatch.setattr(sheets, "MAX_WORKBOOK_BYTES", 2**20)
    monkeypatch.setattr(streams, "MAX_FILE_SIZE", 2**20)
    content = TABLE.encode() * 2**15
    Path("prices.csv").write_bytes(content)
    Path("prices.csv.gz").write_bytes(gzip.compress(content))
    with zipfile.ZipFile("prices.xlsx", "w", zipfile.ZIP_DEFLATED) as workbook:
        workbook.writestr("xl/worksheets/sheet1.xml", content)

    result = run("load", name)

    assert (result.code, "over 1 MB" in result.err) == (1, True)


def test_a_page_that_nests_too_much_too_deep_is_refused():
    with pytest.raises(webominer.WebOMinerError, match="more than 512 levels deep"):
        webominer.extract("<div>" * 60_000)


def test_products_below_tags_that_are_never_closed_are_still_read():
    page = webominer.extract("<div>" * 400 + list_page(goods("lamp", 20)) + "<div>" * 5000)
    assert len(page.products) == 20


def test_embedded_json_too_deep_to_read_is_passed_over():
    deep = '{"a":' * 50_000
    page = webominer.extract(f'<script type="application/ld+json">{deep}</script>{list_page(goods("lamp"))}')
    assert len(page.products) == 4
