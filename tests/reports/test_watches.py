import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.comparing import crawled, sqlite_only
from tests.support.stocking import item
from webominer.alerts.delivery import deliver_alerts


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
