"""The JSON API and the downloads."""

import csv
import re
from io import BytesIO, StringIO

import pytest
from python_calamine import CalamineWorkbook

from tests.support.comparing import crawled
from tests.support.dashboard import running_dashboard
from tests.support.stocking import NEVER_STALE, item
from webominer.warehouse.shops import ensure_shop

PAGES = ("/", "/search", "/changes", "/watches", "/shops", "/position", "/held-prices", "/doubtful-matches", "/records")
PAGES += ("/rulings",)
FORMULA = "=1+1 rug"


def stock(warehouse):
    crawled(warehouse, 0, "b.example", item("Alder lamp AL-200", 80), item("Brook desk BD-9", 100))
    crawled(warehouse, 0, "a.example", item("Alder lamp AL-200", 100), item("Brook desk BD-9", 120), item("Vase", 5))
    crawled(warehouse, 1, "a.example", item("Alder lamp AL-200", 90), item("Brook desk BD-9", 60), item(FORMULA, 7))


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    with running_dashboard(tmp_path_factory.mktemp("stocked") / "w.db") as client:
        stock(client.warehouse)
        with client.warehouse.write() as connection:
            ensure_shop(connection, "a.example", own=True)
        yield client


def test_every_page_opens_when_empty_and_when_full(dashboard, stocked):
    for client in (dashboard, stocked):
        for path in (*PAGES, "/docs", "/search?page=9", "/search?q=&min_price=&min_rating=&shop="):
            answer = client.ask("GET", path)
            assert answer.status == 200, path
            assert not re.search(r"<(script|link)[^>]+(src|href)=\"(?!/static/)", answer.text)
    assert "paste the address of a shop" in dashboard.ask("GET", "/").text


def test_no_page_is_wider_than_a_phone(stocked, tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    for path in (*PAGES, "/products/1", "/shops/1", "/docs"):
        tab.goto(stocked.url + path)
        assert tab.evaluate("document.documentElement.scrollWidth") == 390, path


def test_a_search_comes_a_page_at_a_time_with_exact_amounts(stocked):
    found = stocked.api("/products?sort=price&limit=1&offset=1")
    [desk] = found["items"]
    assert found["total"] == 3
    assert [(offer["shop"], offer["price"]) for offer in desk["offers"]] == [
        ("a.example", "60.00"),
        ("b.example", "100.00"),
    ]
    history = stocked.api(f"/products/{desk['product_id']}")
    assert [span["price"] for span in history["shops"][1]["spans"]] == ["120.00", "60.00"]


def test_a_new_low_must_beat_every_shop(open_dashboard, db):
    client = open_dashboard(db)
    stock(client.warehouse)
    news = client.api("/highlights?since=2025-03-02")
    names = {group: [change["name"] for change in news[group]["items"]] for group in ("drops", "lows", "new", "gone")}
    drops = ["Brook desk BD-9", "Alder lamp AL-200"]
    assert names == {"drops": drops, "lows": drops[:1], "new": [FORMULA], "gone": ["Vase"]}
    crawled(client.warehouse, 2, "a.example", item(drops[0], 120), item(drops[1], 90), item(FORMULA, 7))
    assert [change["name"] for change in client.api("/highlights?since=2025-03-02")["drops"]["items"]] == drops[1:]


@pytest.mark.parametrize(
    ("path", "rows"),
    [("/search?page=7", 5), ("/products/1?", 3), ("/changes?since=2025-03-02", 4), ("/position?", 3), ("/shops?", 2)],
)
def test_a_view_downloads_whole_in_both_formats(stocked, path, rows):
    text = stocked.ask("GET", f"{path}&format=csv").body.decode()
    assert text[0] == "\ufeff"  # which tells Excel that it is UTF-8
    table = list(csv.reader(StringIO(text[1:])))
    workbook = CalamineWorkbook.from_filelike(BytesIO(stocked.ask("GET", f"{path}&format=xlsx").body))
    sheet = workbook.get_sheet_by_index(0).to_python()
    assert (len(table), len(sheet), sheet[0]) == (rows + 1, rows + 1, table[0])


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/products/999999999999999999999", 404, "There is no product"),
        ("/shops/77", 404, "There is no shop"),
        ("/records/nothing", 404, "There is no table"),
        ("/previews/old", 404, "paste the address again"),
        ("/products?max_price=cheap", 422, "is not an amount"),
        ("/products?min_rating=nan", 422, "Ratings run from 0 to 5"),
        ("/products?limit=0", 422, "limit: "),
        ("/products?sort=best", 422, "sort: "),
        ("/products/1?currency=coins", 422, "is not a currency"),
        ("/changes?since=then", 422, "is not a time"),
    ],
)
def test_a_mistake_gets_one_sentence(stocked, path, status, cause):
    answer = stocked.ask("GET", f"/api/v1{path}")
    assert (answer.status, cause in answer.json["detail"]) == (status, True)


def test_a_search_that_cannot_work_keeps_its_filters(stocked):
    answer = stocked.ask("GET", "/search?q=lamp+near+Atlantis&brand=Alder")
    assert (answer.status, "No shop is in the region" in answer.text, 'value="Alder"' in answer.text) == (
        422,
        True,
        True,
    )


def test_a_watch_sends_its_alert_and_hides_its_address(dashboard, webhook):
    stock(dashboard.warehouse)
    with dashboard.warehouse.write() as connection:
        ensure_shop(connection, "b.example", recrawl_seconds=NEVER_STALE)
    [watch] = dashboard.api("/watches", product_id=1, below=85.125, notify=[webhook.url])["items"]
    assert (watch["threshold"], "secret" in watch["notify"][0]) == ("85.125", False)
    assert "$80.00 at b.example" in dashboard.api("/alerts")["items"][0]["title"]
    dashboard.api(f"/watches/{watch['id']}", "DELETE")
    assert dashboard.api("/watches")["total"] == 0


def test_the_reference_shows_every_documented_operation(stocked):
    paths, reference = stocked.ask("GET", "/openapi.json").json["paths"], stocked.ask("GET", "/docs").text
    assert all(path.startswith("/api/v1/") and f"<code>{path}</code>" in reference for path in paths)
    assert all(operation["description"] for methods in paths.values() for operation in methods.values())
