"""Tax, currency and delivery are the same in searches, histories and watches."""

import json
from decimal import Decimal

import pytest
from sqlalchemy import event

from tests.support.comparing import crawled, found, loaded, sqlite_only
from tests.support.stocking import NEVER_STALE, day, item
from webominer.api.shops import change_shop
from webominer.api.warehouse import PriceWarehouse
from webominer.search.rates import convert

NET = {"tax_included": False, "tax_rate": Decimal(20)}


def sells(warehouse, shop, *offers, **settings):
    loaded(warehouse, shop, {0: offers}, recrawl_seconds=NEVER_STALE, **settings)


def pounds(name, price, **fields):
    return item(name, price, currency="GBP", **fields)


def test_a_net_price_is_compared_limited_ranked_and_watched_with_its_tax(warehouse):
    sells(warehouse, "net", pounds("Monitor", "474.42"), pounds("Desk", 500), **NET)
    sells(warehouse, "gross", pounds("Monitor", 560), pounds("Sofa", 580))
    prices = PriceWarehouse(warehouse)

    monitor, sofa, desk = found(warehouse, sort="price")

    assert [(offer.shop, offer.price) for offer in monitor.offers] == [("gross", 560), ("net", Decimal("569.30"))]
    assert (sofa.price, desk.price, desk.offers[0].original_price) == (580, 600, 500)
    assert [len(product.offers) for product in found(warehouse, max_price=Decimal("569.30"))] == [2]
    assert found(warehouse, max_price=Decimal(520)) == ()
    assert prices.history("desk").statistics.low == 600
    prices.watch("monitor", below=520)
    assert prices.check_watches() == []


def test_what_the_page_says_of_tax_comes_before_the_shops_setting(warehouse):
    sells(warehouse, "a", pounds("Desk", 100, tax_included=True), pounds("Sofa", 90), **NET)
    sells(warehouse, "b", pounds("Rug", 85, tax_included=False), tax_included=True, tax_rate=Decimal(20))
    assert [(each.name, each.price) for each in found(warehouse, sort="price")] == [
        ("Desk", 100),
        ("Rug", 102),
        ("Sofa", 108),
    ]


@sqlite_only
def test_a_switch_to_net_prices_and_a_corrected_setting_are_no_drops(warehouse):
    crawled(warehouse, 0, "a", pounds("Desk", 120, tax_included=True))
    change_shop(warehouse, "a", tax_rate=Decimal(20))
    PriceWarehouse(warehouse).watch("desk", drop=5, new_low=True)
    assert crawled(warehouse, 1, "a", pounds("Desk", 100, tax_included=False)) == []
    change_shop(warehouse, "a", tax_rate=Decimal(5))
    assert crawled(warehouse, 2, "a", pounds("Desk", 100, tax_included=False)) == []


@pytest.mark.parametrize(("currency", "best", "alerts"), [("GBP", "gross", 0), ("USD", "net", 1)])
@sqlite_only
def test_a_net_price_without_a_rate_is_marked_where_others_include_tax(warehouse, currency, best, alerts):
    sells(warehouse, "net", item("Monitor", 474, currency=currency), tax_included=False)
    sells(warehouse, "gross", item("Monitor", 560, currency=currency))
    prices = PriceWarehouse(warehouse)
    prices.watch("monitor", below=520)
    [monitor] = found(warehouse)
    assert (monitor.advice.shop, monitor.offers[-1].before_tax) == (best, not alerts)
    assert len(prices.check_watches()) == alerts


def test_with_shipping_the_total_ranks_and_an_unknown_fee_is_not_free(run, db, warehouse):
    for shop, price in {"fee": 40, "own": 42, "free": 44, "unknown": 30}.items():
        sells(warehouse, shop, item("Kettle", price, shipping=Decimal(1) if shop == "own" else None))
    sells(warehouse, "fee", item("Toaster", 39))
    for shop in ("fee", "own", "free"):
        assert run("shop", "set", shop, "--shipping", "5,50", "--free-shipping-from", 44, "--db", db).code == 0

    result = run("compare", "--with-shipping", "-f", "json", "--db", db)

    kettle, toaster = json.loads(result.out)
    totals = [(offer["shop"], offer["total"]) for offer in kettle["offers"]]
    assert totals == [("own", "43.00"), ("free", "44.00"), ("fee", "45.50"), ("unknown", None)]
    assert (kettle["advice"]["shop"], kettle["total"], toaster["total"]) == ("own", "43.00", "44.50")
    assert kettle["advice"]["warnings"][0].startswith("unknown may be cheaper")
    assert "Delivery from unknown is unknown" in result.err
    [within] = found(warehouse, min_price=Decimal(44), max_price=Decimal(44), with_shipping=True)
    assert [offer.shop for offer in within.offers] == ["free"]
    assert "$45.50 delivered" in run("compare", "--with-shipping", "--db", db).out


def test_the_dashboard_sets_and_clears_tax_and_delivery(dashboard):
    sells(dashboard.warehouse, "a", pounds("Desk", 100))
    dashboard.api("/shops/1", "PATCH", tax_included="false", tax_rate="20", shipping="5", free_shipping_from="")
    assert "£126.00 delivered" in dashboard.ask("GET", "/search?with_shipping=true").text
    dashboard.api("/shops/1", "PATCH", shipping="")
    assert "delivery unknown" in dashboard.ask("GET", "/search?with_shipping=true").text
    assert dashboard.ask("PATCH", "/api/v1/shops/1", {"shipping": "-1"}).status == 422


def test_a_limit_holds_at_each_days_rate_with_few_parameters_however_many_days_there_are(warehouse):
    days = [-1000, -500, -1, 0]
    loaded(warehouse, "a", {number: [item(f"Vase V{-number}", 100, currency="EUR")] for number in days})
    most = []
    event.listen(warehouse.engine, "before_cursor_execute", lambda *call: most.append(len(call[3])))
    for number in days:
        limit = convert(Decimal(100), "EUR", "USD", day(number).date())
        names = [each.name for each in found(warehouse, currency="USD", min_price=limit, max_price=limit)]
        assert f"Vase V{-number}" in names
        assert len(names) <= 2
    assert max(most) < 200


@sqlite_only
@pytest.mark.parametrize("words", ["$100-$200", "$100 - 200", "100–200 $", "from $100 to $200", "$100.00-$200.00"])
def test_a_range_in_a_query(warehouse, words):
    sells(warehouse, "a", item("Oak lamp", 99), item("Pine lamp", 150), item("Elm lamp 10-20", 201))
    assert [product.name for product in found(warehouse, f"lamp {words}")] == ["Pine lamp"]
    assert [product.name for product in found(warehouse, "lamp 10-20")] == ["Elm lamp 10-20"]
