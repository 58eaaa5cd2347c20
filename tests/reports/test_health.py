import json

from tests.support.stocking import day, item, visit
from webominer.reports.health import shop_health

STOCK = [item(f"Chair {number}", 40) for number in range(10)]


def fill(warehouse):
    for shop in ("fine", "refusing", "shrinking", "forgotten", "weekly"):
        visit(warehouse, day(0), *STOCK, shop=shop)
    visit(warehouse, day(3), *STOCK, shop="fine")
    visit(warehouse, day(3), shop="refusing", outcome="blocked")
    visit(warehouse, day(3), *STOCK[:2], shop="shrinking")


def test_each_shop_gets_its_worst_trouble(run, db, warehouse):
    fill(warehouse)
    run("shop", "set", "weekly", "--every", "7d", "--db", db)

    with warehouse.read() as connection:
        found = {shop.shop: (shop.health, shop.stale) for shop in shop_health(connection, day(3.5))}

    assert found == {
        "fine": ("ok", False),
        "refusing": ("blocked", True),
        "shrinking": ("yielding less", False),
        "forgotten": ("stale", True),
        "weekly": ("ok", False),
    }


def test_status_as_json_and_as_a_table(run, db, warehouse):
    fill(warehouse)

    status = json.loads(run("status", "--format", "json", "--db", db).out)

    assert status["offers"] == 50
    assert {shop["shop"]: shop["last_run"]["offers"] for shop in status["shops"]}["shrinking"] == 2
    assert "shrinking: Its last crawl found 2 offers, against 10 as a rule." in run("status", "--db", db).out
