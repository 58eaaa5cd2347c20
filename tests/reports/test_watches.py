import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal

import pytest

from tests.support.comparing import crawled, found, sqlite_only
from tests.support.stocking import crawl, day, item, item_page, list_page, visit
from webominer.alerts.delivery import deliver_alerts
from webominer.alerts.watches import Conditions, add_watches, check_watches
from webominer.api.runs import match_and_alert
from webominer.model.times import now
from webominer.reports.compare import find_product
from webominer.search.corrections import merge_products, split_offers
from webominer.warehouse.alerts.watches import all_watches
from webominer.warehouse.history.housekeeping import undo_runs
from webominer.warehouse.history.quarantine import held_prices, rule


def kettle(price):
    """A negative price stands for that price while sold out."""
    return item("Kettle", abs(price), availability="InStock" if price > 0 else "OutOfStock")


@pytest.mark.parametrize(
    ("condition", "prices", "alerting_days"),
    [
        (["--below", "90"], [100, 95, 90, 90, 85, -85, 85, 99, -80, 80], [2, 9]),
        (["--below", "120"], [100, 100, 100], [1]),
        (["--drop", "10%"], [100, 95, 90, 90, 85, 110, 99], [2, 6]),
        (["--new-low"], [100, 110, 100, 98, 98, -50, 105, 97], [3, 7]),
        (["--back-in-stock"], [100, 90, -90, -90, 95, 94, -94, 94], [4, 7]),
    ],
)
@sqlite_only
def test_each_event_alerts_once(warehouse, db, run, condition, prices, alerting_days):
    crawled(warehouse, 0, "a", kettle(prices[0]))
    for _ in range(2):
        assert run("watch", "add", "kettle", *condition, "--db", db).code == 0
    alerted = [n for n in range(1, len(prices)) for _ in crawled(warehouse, n, "a", kettle(prices[n]))]
    assert alerted == alerting_days


@sqlite_only
def test_neither_a_misreading_nor_an_exchange_rate_alerts(warehouse, db, run):
    crawled(warehouse, 10, "a", item("Monitor", 1299))
    run("watch", "add", "monitor", "--new-low", "--drop", "0.01", "--currency", "EUR", "--db", db)
    assert crawled(warehouse, 11, "a", item("Monitor", "12.99")) == []
    assert crawled(warehouse, 50, "a", item("Monitor", 1299)) == []


def test_a_failed_send_is_tried_again_and_arrives_once(warehouse, db, run, webhook):
    crawled(warehouse, 0, "a", kettle(100))
    run("watch", "add", "kettle", "--below", "90", "--notify", webhook.url, "--db", db)
    webhook.up = False
    _, failure = crawled(warehouse, 1, "a", kettle(80))
    assert "could not be sent" in failure
    assert run("watch", "check", "--db", db).code == 3
    assert json.loads(run("watch", "alerts", "-f", "json", "--db", db).out)[0]["unsent"] == 1
    webhook.up = True
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(deliver_alerts, [warehouse] * 2)) == [[], []]
    assert crawled(warehouse, 2, "a", kettle(80)) == []
    (message,) = webhook.received
    assert message["title"] == "Kettle: $80.00 at a, within your target of $90.00"
    assert "https://shop.example/Kettle" in message["message"]
    assert "secret" not in failure + run("watch", "list", "--db", db).out


def test_a_watch_follows_a_merge_and_ends_when_removed(warehouse, db, run):
    crawled(warehouse, 0, "a", item("Toaster", 100))
    crawled(warehouse, 0, "b", kettle(100))
    run("watch", "add", "kettle", "--new-low", "--db", db)
    run("merge", "toaster", "kettle", "--db", db)
    assert len(crawled(warehouse, 1, "a", item("Toaster", 90))) == 1
    assert run("watch", "remove", 1, "--db", db).code == 0
    assert crawled(warehouse, 2, "a", item("Toaster", 80)) == []


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["add", "kettle"], "needs a condition"),
        (["add", "kettle", "--drop", "150"], "between 0 and 100"),
        (["add", "kettle", "--new-low", "--notify", "nonsense"], "Apprise address"),
        (["add", "toaster", "--new-low"], "No product matches"),
        (["remove", "7"], "no watch 7"),
    ],
)
@sqlite_only
def test_a_mistake_is_explained_and_stores_nothing(warehouse, db, run, args, cause):
    crawled(warehouse, 0, "a", kettle(100))
    result = run("watch", *args, "--db", db)
    assert (result.code, cause in result.err) == (2, True)
    assert json.loads(run("watch", "list", "-f", "json", "--db", db).out) == []


def watch(warehouse, product="kettle", targets=(), **conditions):
    with warehouse.write() as connection:
        add_watches(connection, find_product(connection, product), Conditions(**conditions), targets)


def merge(warehouse, *products):
    with warehouse.write() as connection:
        merge_products(connection, [find_product(connection, product) for product in products])


def split(warehouse, offer_id):
    with warehouse.write() as connection:
        split_offers(connection, [offer_id])


def test_a_merge_is_no_event_and_later_drops_are_measured_from_the_merged_price(warehouse):
    crawled(warehouse, 0, "a", kettle(100))
    crawled(warehouse, 0, "b", item("Wasserkocher", 70))
    watch(warehouse, drop=Decimal(10), new_low=True)
    merge(warehouse, "kettle", "wasserkocher")
    assert crawled(warehouse, 1, "a", kettle(100)) == []
    assert crawled(warehouse, 2, "b", item("Wasserkocher", 69)) == ["Alert: Kettle: $69.00 at b, its lowest price yet"]
    assert "down 14% from $70.00" in crawled(warehouse, 3, "b", item("Wasserkocher", 60))[0]


@sqlite_only
def test_a_merge_is_no_return_to_stock(warehouse):
    crawled(warehouse, 0, "a", kettle(-100))
    crawled(warehouse, 0, "b", item("Wasserkocher", 70))
    watch(warehouse, back_in_stock=True)
    merge(warehouse, "kettle", "wasserkocher")
    assert crawled(warehouse, 1, "a", kettle(-100)) == []


@sqlite_only
@pytest.mark.parametrize("condition", [{"new_low": True}, {"drop": Decimal(10)}, {"below": Decimal(90)}])
def test_an_offer_that_was_split_off_silences_nothing(warehouse, condition):
    crawled(warehouse, 0, "a", kettle(100))
    crawled(warehouse, 0, "b", kettle(20))
    watch(warehouse, **condition)
    crawled(warehouse, 1, "a", kettle(100))
    split(warehouse, 2)
    assert len(crawled(warehouse, 2, "a", kettle(85))) == 1


@sqlite_only
def test_an_offer_that_leaves_a_product_and_comes_back_is_not_told_twice(warehouse):
    crawled(warehouse, 0, "a", kettle(100))
    crawled(warehouse, 0, "b", kettle(20))
    watch(warehouse, below=Decimal(90))
    assert len(crawled(warehouse, 1, "a", kettle(100))) == 1
    split(warehouse, 2)
    assert crawled(warehouse, 2, "a", kettle(100)) == []
    merge(warehouse, *(product.product_id for product in found(warehouse)))
    assert crawled(warehouse, 3, "a", kettle(100)) == []


@sqlite_only
@pytest.mark.parametrize("condition", [{"new_low": True}, {"drop": Decimal(10)}, {"below": Decimal(90)}])
def test_the_watches_of_merged_products_send_one_message(warehouse, webhook, condition):
    crawled(warehouse, 0, "a", kettle(100))
    crawled(warehouse, 0, "b", item("Wasserkocher", 110))
    for product in ("kettle", "wasserkocher"):
        watch(warehouse, product, [webhook.url], **condition)
    merge(warehouse, "kettle", "wasserkocher")
    assert len(crawled(warehouse, 1, "a", kettle(80))) == len(webhook.received) == 1


@sqlite_only
@pytest.mark.parametrize("condition", [{"new_low": True}, {"drop": Decimal(10)}, {"below": Decimal(90)}])
def test_a_watch_added_during_a_merge_outlasts_it_though_the_other_product_had_one(warehouse, condition):
    crawled(warehouse, 0, "a", kettle(100))
    crawled(warehouse, 0, "b", item("Wasserkocher", 110))
    watch(warehouse, "wasserkocher", **condition)
    merge(warehouse, "kettle", "wasserkocher")
    for _ in range(2):
        watch(warehouse, "kettle", **condition)
    split(warehouse, 2)
    assert len(crawled(warehouse, 1, "a", kettle(80))) == 1
    assert len(crawled(warehouse, 1, "b", item("Wasserkocher", 80))) == 1
    with warehouse.read() as connection:
        assert len(all_watches(connection)) == 2


@sqlite_only
def test_a_target_that_was_told_is_not_told_again_after_a_merge(warehouse):
    crawled(warehouse, 0, "a", kettle(100))
    crawled(warehouse, 0, "b", item("Wasserkocher", 80))
    for product in ("kettle", "wasserkocher"):
        watch(warehouse, product, below=Decimal(90))
    assert len(crawled(warehouse, 1, "a", kettle(100))) == 1
    merge(warehouse, "kettle", "wasserkocher")
    assert crawled(warehouse, 2, "a", kettle(100)) == []


@sqlite_only
@pytest.mark.parametrize("condition", [{"drop": Decimal(10)}, {"below": Decimal(90)}])
def test_a_stale_price_raises_no_alert_and_hides_none(warehouse, condition):
    crawled(warehouse, 0, "a", kettle(50))
    crawled(warehouse, 600, "b", kettle(100))
    watch(warehouse, **condition)
    assert crawled(warehouse, 601, "b", kettle(100)) == []
    [alert] = crawled(warehouse, 602, "b", kettle(85))
    assert "$85.00 at b" in alert


@sqlite_only
def test_a_stale_price_is_not_the_best(warehouse):
    crawled(warehouse, 0, "a", kettle(50))
    match_and_alert(warehouse, [visit(warehouse, now(), kettle(100), shop="b")])
    [product] = found(warehouse)
    assert (product.price, product.advice.shop) == (100, "b")
    assert [(offer.shop, offer.stale) for offer in product.offers] == [("b", False), ("a", True)]


@sqlite_only
def test_a_shops_outage_and_return_are_no_events(warehouse):
    crawled(warehouse, 0, "a", kettle(70))
    crawled(warehouse, 0, "b", kettle(100))
    watch(warehouse, below=Decimal(90), drop=Decimal(10), back_in_stock=True)
    assert len(crawled(warehouse, 1, "b", kettle(100))) == 1
    assert crawled(warehouse, 20, "b", kettle(100)) == crawled(warehouse, 21, "a", kettle(70)) == []


@sqlite_only
def test_a_shops_first_crawl_is_no_drop_but_a_known_shops_new_offer_is(warehouse):
    crawled(warehouse, 0, "a", kettle(100))
    crawled(warehouse, 0, "c", item("Toaster", 30))
    watch(warehouse, drop=Decimal(10))
    check_watches(warehouse, day(0))
    assert crawled(warehouse, 1, "b", kettle(80)) == crawled(warehouse, 2, "b", kettle(79)) == []
    assert "down 25% from $80.00" in crawled(warehouse, 3, "c", kettle(60))[0]


@sqlite_only
def test_undoing_a_bad_night_is_no_drop_and_forgets_its_low(warehouse):
    crawled(warehouse, 0, "a", kettle(100))
    watch(warehouse, drop=Decimal(20), new_low=True)
    crawled(warehouse, 1, "a", kettle(30))
    crawled(warehouse, 2, "a", kettle(300))
    undo_runs(warehouse, [2, 3])
    assert check_watches(warehouse, day(2)) == []
    assert crawled(warehouse, 3, "a", kettle(95)) == ["Alert: Kettle: $95.00 at a, its lowest price yet"]


@sqlite_only
def test_a_held_price_alerts_when_it_is_accepted(warehouse):
    crawled(warehouse, 0, "a", kettle(100))
    crawled(warehouse, 1, "a", kettle(10))
    crawled(warehouse, 2, "b", kettle(120))
    watch(warehouse, drop=Decimal(10))
    with warehouse.write() as connection:
        rule(connection, [held.id for held in held_prices(connection)], "accepted")
    assert check_watches(warehouse, day(2)) == ["Kettle: $10.00 at a, down 90% from $100.00"]


@sqlite_only
@pytest.mark.parametrize("watched_from", range(4))
def test_an_offer_that_returns_with_a_held_price_is_back_once_its_price_is_known(warehouse, watched_from):
    alerts = []
    for number, kettles in enumerate([[kettle(100)], [], [kettle(1)], [kettle(5000)], [kettle(120)], [kettle(120)]]):
        alerts += crawled(warehouse, number, "a", item("Toaster", 30), item("Lamp", 20), *kettles)
        if number == watched_from:
            watch(warehouse, back_in_stock=True)
    assert [alert for alert in alerts if alert.startswith("Alert")] == ["Alert: Kettle: $120.00 at a, back in stock"]


@sqlite_only
def test_finding_that_an_offer_has_variants_is_no_drop(warehouse):
    pot = item("Pot", 40)
    match_and_alert(warehouse, [crawl(warehouse, day(0), list_page(pot))])
    watch(warehouse, "pot", drop=Decimal(10), new_low=True)

    def sizes(number, price):
        variants = [replace(pot, variant="1 l", sku="L", price=Decimal(price))]
        variants.append(replace(pot, variant="2 l", sku="XL", price=Decimal(price + 20)))
        return match_and_alert(warehouse, [crawl(warehouse, day(number), item_page(variants[0], *variants))])

    assert sizes(1, 30) == []
    assert [alert.rpartition(", ")[2] for alert in sizes(2, 29)] == ["its lowest price yet"]
