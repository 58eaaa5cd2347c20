import csv
import io
import json
from datetime import date
from decimal import Decimal

import pytest

import webominer
from tests.support.comparing import crawled, found, loaded, sqlite_only
from tests.support.stocking import NEVER_STALE, day, item, visit
from webominer.reports.compare import compare
from webominer.search.query import Query
from webominer.values.amounts import parse_amount
from webominer.warehouse.products import search
from webominer.warehouse.shops import ensure_shop

SMALL = 'Samsung S17D310 17" Monitor'
SMALL_IN_GERMAN = "Samsung Monitor S17D310 (17 Zoll)"
LARGE = 'Samsung S24C310 23.8" Monitor with Stand'
DELL = "Dell E1726S Monitor 43,2 cm"
ARM = 'Armiga Monitor Arm for Samsung Monitors up to 17"'
CARD = "MSI RTX4070 Graphics Card 12GB"
DISK = "Crucial MX500 SSD 1TB"
WINE = "파이퍼하이직 레어"


@pytest.fixture
def stocked(warehouse):
    here = [
        item(SMALL, 150, rating=4.0, review_count=30),
        item(LARGE, "1299.00", regular_price=1400),
        item(DELL, 120, availability="OutOfStock", rating=3.0),
        item(ARM, 25),
        item(CARD, 600),
        item(DISK, 70),
        item(WINE, 300),
    ]
    loaded(warehouse, "here", {2: here}, {CARD: "Computers > Components"}, region="Windsor, Ontario")
    there = item(SMALL_IN_GERMAN, 100, currency="EUR", rating=5.0, review_count=10)
    loaded(warehouse, "there", {2: [there]}, region="Berlin")
    return warehouse


def names(*args, **filters):
    return [product.name for product in found(*args, **filters)]


def test_queries_understand_units_codes_plurals_and_phrases(stocked):
    expected = {
        '17" monitors': [SMALL, DELL, ARM],
        "17-inch monitor": [SMALL, DELL, ARM],
        "43 cm MONITOR": [SMALL, DELL, ARM],
        "24 inch": [LARGE],
        "1000 GB": [DISK],
        "rtx 4070": [CARD],
        "s24-c310": [LARGE],
        "s17d3": [SMALL],
        "하이직": [WINE],
        "monitor arms": [ARM],
        "Samsung monitors": [SMALL, LARGE, ARM],
        "Samsung monitors under $200": [SMALL, ARM],
        "monitors over 1,000": [LARGE],
        "monitors between 110 and 130 dollars": [DELL],
        "monitors under €101": [SMALL_IN_GERMAN, ARM],
        "monitors on sale": [LARGE],
        "dell in stock": [],
        "samsung near berlin, and when to buy": [SMALL_IN_GERMAN],
        "toaster": [],
    }
    assert {text: names(stocked, text) for text in expected} == expected


def test_search_syntax_is_only_text(stocked):
    for text in ['"', "*", "dell OR", "'; DROP TABLE offers --", "NEAR(a b)", "%", "a:* | !b", "\0", "x" * 5000]:
        assert names(stocked, text) == []
    assert names(stocked, '"dell" (monitor)*') == [DELL]


def test_each_filter_narrows_the_products(stocked):
    assert names(stocked, category="component") == [CARD]
    assert names(stocked, "monitor", brand="SAMSUNG") == [SMALL, LARGE]
    assert names(stocked, min_price=Decimal(600), max_price=Decimal(600)) == [CARD]
    assert names(stocked, min_rating=4.25) == [SMALL]
    assert names(stocked, "43 cm", in_stock=True) == [SMALL, ARM]
    assert names(stocked, on_sale=True) == [LARGE]
    for filters in ({"region": "windsor"}, {"shops": ("HERE",)}):
        (product,) = found(stocked, "S17D310", **filters)
        assert ([offer.shop for offer in product.offers], product.advice.shop) == (["here"], "here")


def test_products_are_sorted_and_paged(stocked):
    assert names(stocked, "monitor", sort="price-desc") == [LARGE, DELL, SMALL, ARM]
    assert names(stocked, "monitor", sort="rating") == [SMALL, DELL, LARGE, ARM]
    assert names(stocked, sort="shops")[0] == SMALL
    with stocked.read() as connection:
        pages = [compare(connection, Query("monitor"), sort="price", limit=3, offset=n) for n in (0, 3, 6)]
    assert [(len(page.products), page.total) for page in pages] == [(3, 4), (1, 4), (0, 4)]


def test_a_foreign_price_is_converted_at_the_rate_of_its_day(stocked):
    (product,) = found(stocked, "S17D310")
    euros, dollars = product.offers
    # The ECB's rate for Monday 3 March 2025 was 1.0465.
    assert (euros.price, euros.currency, euros.converted) == (Decimal("104.65"), "USD", True)
    assert (euros.original_price, euros.original_currency, euros.rate_date) == (100, "EUR", date(2025, 3, 3))
    assert not dollars.converted
    assert (product.spread, product.rating, product.review_count) == (Decimal("45.35"), 4.25, 40)
    assert names(stocked, "S17D310", max_price=Decimal("104.65")) == [SMALL]
    assert names(stocked, "S17D310", max_price=Decimal("104.64")) == []


def test_a_price_without_a_rate_is_never_compared(warehouse, db, run):
    crawled(warehouse, 0, "a", item("Kettle", 30), item("Toaster", 40))
    crawled(warehouse, 0, "b", item("Kettle", 11, currency="KWD"))
    crawled(warehouse, 0, "c", item("Kettle", 3000, currency="JPY"))
    (product,) = found(warehouse, "kettle")
    assert [(offer.shop, offer.currency) for offer in product.offers] == [("c", "USD"), ("a", "USD"), ("b", "KWD")]
    assert product.offers[0].rate_date == date(2025, 2, 28), "1 March was a Saturday"
    limited = run("compare", "kettle", "--max-price", "12", "--db", db)
    assert (limited.out, "--currency KWD" in limited.err) == ("", True)


def test_gone_offers_are_left_out_and_renamed_ones_are_found_by_their_new_name(warehouse):
    crawled(warehouse, 0, "a", item("Kettle", 30, sku="1"), item("Toaster", 40))
    crawled(warehouse, 1, "a", item("Water boiler", 30, sku="1", url="https://shop.example/Kettle"))
    assert [names(warehouse, text) for text in ("", "boiler", "kettle")] == [["Water boiler"], ["Water boiler"], []]


@sqlite_only
def test_unit_prices(warehouse):
    prices = {"Coffee 500 g": 6, "Cola 6 x 330 ml": "3.96", "Bulbs, pack of 4": 10, "Kettle 1.7 l 2200 W": 30}
    crawled(warehouse, 0, "a", *(item(name, price) for name, price in prices.items()))
    units = [(product.offers[0].unit_price, product.offers[0].unit) for product in found(warehouse)]
    assert units == [(2, "l"), (12, "kg"), (Decimal("2.50"), "item"), (None, None)]


@sqlite_only
def test_the_command_writes_json_csv_and_a_table(stocked, db, run):
    (product,) = json.loads(run("compare", "s17d310", "--currency", "eur", "--format", "json", "--db", db).out)
    assert [(offer["shop"], offer["price"], offer["currency"]) for offer in product["offers"]] == [
        ("there", "100.00", "EUR"),
        ("here", "143.33", "EUR"),
    ]
    rows = csv.DictReader(io.StringIO(run("compare", "17", "inch", "samsung", "-f", "csv", "--db", db).out))
    assert [row["price"] for row in rows] == ["104.65", "150.00", "25.00"]
    shown = run("compare", "samsung", "--limit", 1, "--db", db)
    assert "converted from €100.00" in shown.out
    assert "spread $45.35" in shown.out
    assert "1 of 3 products" in shown.err


@sqlite_only
def test_offers_of_an_interrupted_crawl_are_found_and_their_names_stay_text(warehouse, db, run):
    visit(warehouse, day(0), item("[bold]Kettle\x1b[2J[/bold]", 30))
    assert "[bold]Kettle[2J[/bold]" in run("compare", "kettle", "--db", db).out


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--max-price", "cheap"], "not an amount"),
        (["--min-price", "5", "--max-price", "2"], "swap"),
        (["--currency", "XYZ"], "not a currency"),
        (["--min-rating", "9"], "0 to 5"),
        (["kettles near Paris"], "region"),
        (["--shop", "nowhere"], "no shop"),
    ],
)
def test_a_mistake_is_explained(sqlite_db, run, args, cause):
    result = run("compare", *args, "--db", sqlite_db)
    assert result.code
    assert cause in result.err


@pytest.mark.parametrize("typed", ["1299.5", "1,299.50", "1.299,50", " 1299,5"])
def test_amounts_are_read_as_people_type_them(typed):
    assert parse_amount(typed) == Decimal("1299.50")


def test_python_asks_the_same_questions(stocked, db):
    with webominer.open_warehouse(db) as prices:
        (product,) = prices.compare("17-inch monitors", brand="Samsung", max_price=199.99, shops="here")
        assert (product.name, product.price) == (SMALL, 150)
        assert prices.history(product.product_id).statistics.low == Decimal("104.65")
        assert prices.sql("SELECT shop FROM price_index ORDER BY shop") == [{"shop": "here"}, {"shop": "there"}]
        alone = prices.split(product.offers[0].offer_id)
        assert len(prices.compare("s17d310")) == 2
        assert prices.merge(product.product_id, alone) == product.product_id
        kept, dropped = prices.watch("s17d310", below=110, drop=5)
        prices.unwatch(dropped)
        assert kept != dropped
        assert prices.check_watches() == []
        with stocked.write() as connection:
            ensure_shop(connection, "there", recrawl_seconds=NEVER_STALE)
        assert ["within your target" in title for title in prices.check_watches()] == [True]
        with pytest.raises(webominer.WebOMinerError, match="matches 3 products"):
            prices.history("samsung")


@pytest.mark.parametrize("first_counted", [1, 2, 1000])
def test_currencies_are_ordered_by_use_however_early_the_counting_stops(warehouse, monkeypatch, first_counted):
    monkeypatch.setattr(search, "_FIRST_COUNTED", first_counted)
    monkeypatch.setattr(search, "_COUNTED_FURTHER", 2)
    counts = {"CHF": 1, "EUR": 3, "GBP": 3, "USD": 5}
    visit(warehouse, day(0), *(item(f"{code} {n}", 5, currency=code) for code in counts for n in range(counts[code])))
    with warehouse.read() as connection:
        assert search.currencies_by_use(connection) == ["USD", "EUR", "GBP", "CHF"]


@pytest.mark.parametrize("number", ["31", "#31", "9" * 30])
def test_a_number_that_is_no_product_and_in_no_name_is_called_so(run, sqlite_db, number):
    result = run("history", number, "--db", sqlite_db)
    assert (result.code, "There is no product" in result.err) == (2, True)
