import json

from tests.support.comparing import crawled, daily, loaded, sqlite_only
from tests.support.stocking import day, item, visit
from webominer.api.runs import match_and_alert
from webominer.reports.changes import changes

LAMP, DESK, SOFA, RUG = item("Lamp", 20), item("Desk", 150), item("Sofa", 700), item("Rug", 90)


def told(warehouse, since, until=None):
    with warehouse.read() as connection:
        return [(c.kind, c.name, c.old_price, c.price) for c in changes(connection, day(since), until and day(until))]


def two_nights(warehouse):
    crawled(warehouse, 0, "a.example", LAMP, DESK, SOFA)
    crawled(warehouse, 1, "a.example", item("Lamp", 15), item("Desk", 160, availability="OutOfStock"), RUG)


def test_every_kind_of_change(warehouse):
    two_nights(warehouse)
    crawled(warehouse, 2, "a.example", item("Lamp", 15), item("Desk", 160, availability="InStock"), RUG, SOFA)

    assert told(warehouse, 2) == [("back_in_stock", "Desk", None, 160), ("returned", "Sofa", 700, 700)]
    assert told(warehouse, 0.5, 1.5) == [
        ("price_drop", "Lamp", 20, 15),
        ("price_rise", "Desk", 150, 160),
        ("out_of_stock", "Desk", None, 160),
        ("new", "Rug", None, 90),
        ("gone", "Sofa", 700, None),
    ]
    assert told(warehouse, 3) == []


def test_a_held_price_is_news_on_the_day_that_it_is_confirmed(warehouse):
    crawled(warehouse, 0, "a.example", SOFA)
    crawled(warehouse, 1, "a.example", item("Sofa", 50))
    assert told(warehouse, 0.5) == []

    crawled(warehouse, 2, "a.example", item("Sofa", 50))

    assert told(warehouse, 1.5) == told(warehouse, 0.5) == [("price_drop", "Sofa", 700, 50)]
    assert told(warehouse, 2.5) == []


@sqlite_only
def test_the_filters_of_compare_apply(run, db, warehouse):
    two_nights(warehouse)

    def names(*filters):
        found = json.loads(run("changes", "--since", "2025-03-02", *filters, "-f", "json", "--db", db).out)
        return [change["name"] for change in found]

    assert names("sofas") == ["Sofa"]
    assert names("--max-price", 100) == ["Lamp", "Rug"]
    assert names("--kind", "price_rise", "--kind", "new") == ["Desk", "Rug"]
    assert "Nothing has changed" in run("changes", "--db", db).err


def test_a_digest_replaces_the_alerts_of_its_run(run, db, warehouse, webhook):
    crawled(warehouse, 0, "a.example", LAMP, DESK)
    run("shop", "set", "a.example", "--every", "50y", "--db", db)
    run("watch", "add", "lamp", "--below", 18, "--notify", webhook.url, "--db", db)
    run("notify", "digest", webhook.url, "--db", db)

    crawled(warehouse, 1, "a.example", item("Lamp", 15), item("Desk", "1.50"))

    [message] = webhook.received
    assert message["title"] == "Prices: alerts 1, held for review 1, price drops 1"
    assert "- Lamp at a.example: $20.00 to $15.00 (-25.0%)" in message["message"]
    assert "- Desk at a.example: read as $1.50, against $150.00 (jump)" in message["message"]

    crawled(warehouse, 2, "a.example", item("Lamp", 15), DESK)
    assert len(webhook.received) == 1


def test_a_trouble_is_reported_once_each_time_it_begins(run, db, warehouse, webhook):
    crawled(warehouse, 0, "a.example", LAMP)
    run("shop", "set", "a.example", "--every", "50y", "--db", db)
    run("notify", "health", webhook.url, "--db", db)

    for number, outcome in enumerate(["blocked", "blocked", "finished", "blocked"], 1):
        match_and_alert(warehouse, [visit(warehouse, day(number), LAMP, shop="a.example", outcome=outcome)])

    assert [message["title"] for message in webhook.received] == ["a.example: blocked"] * 2


def test_subscriptions_are_listed_without_secrets_and_removed(run, sqlite_db, webhook):
    assert run("notify", "digest", "carrier-pigeon", "--db", sqlite_db).code == 2
    run("notify", "digest", webhook.url, webhook.url, "--db", sqlite_db)

    [listed] = json.loads(run("notify", "list", "-f", "json", "--db", sqlite_db).out)
    assert "secret" not in listed["target"]
    assert run("notify", "remove", listed["id"], "--db", sqlite_db).code == 0
    assert "no subscription" in run("notify", "list", "--db", sqlite_db).err


def test_a_digest_has_the_changes_of_a_run_that_was_killed_before_its_own(run, db, warehouse, webhook):
    for shop in "ab":
        crawled(warehouse, 0, shop, LAMP)
    run("notify", "digest", webhook.url, "--db", db)

    visit(warehouse, day(1), item("Lamp", 15), shop="a")
    for shop, price in {"a": 15, "b": 18}.items():
        crawled(warehouse, 2, shop, item("Lamp", price))

    told = "\n".join(message["message"] for message in webhook.received)
    assert (told.count("at a: $20.00 to $15.00"), told.count("at b: $20.00 to $18.00")) == (1, 1)


@sqlite_only
def test_a_growing_price_table_brings_each_change_into_one_digest(run, db, warehouse, webhook):
    run("notify", "digest", webhook.url, "--db", db)
    for prices in ([20, 15], [20, 15, 12]):
        loaded(warehouse, "a", daily("Lamp", prices))
    assert [message["message"].count("$20.00 to $15.00") for message in webhook.received] == [1, 0]
