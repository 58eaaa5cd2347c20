import json

import pytest

from tests.support import lists
from tests.support.comparing import sqlite_only
from tests.support.server import Reply, serving
from tests.support.stocking import day, item, visit
from webominer.model import Capture, Page
from webominer.reports.health import shop_health
from webominer.warehouse.runs.lifecycle import begin_run, finish_run
from webominer.warehouse.runs.pages import store_page
from webominer.warehouse.shops import ensure_shop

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


def nights(warehouse, *crawls, apart=1):
    """The health after each crawl, which is given as its number of offers and its errors."""
    found = []
    for number, (count, errors) in enumerate(crawls):
        at, url = day(number * apart), "https://a.example/"
        with warehouse.write() as connection:
            run = begin_run(connection, ensure_shop(connection, "a"), "crawl", at)
            store_page(connection, run, Capture(url, at), Page(url=url, kind="product_list", products=STOCK[:count]))
            finish_run(connection, run, errors=errors, at=at)
            found += shop_health(connection, at)
    return found


@sqlite_only
@pytest.mark.parametrize(
    ("count", "errors", "health"),
    [
        (0, {"blocked": 2}, "blocked"),
        (0, {"server error": 2}, "failed"),
        (0, {}, "yielding less"),
        (3, {}, "yielding less"),
        (7, {"blocked": 1}, "yielding less"),
        (7, {"not found": 1}, "yielding less"),
        (10, {"timeout": 4}, "losing pages"),
        (10, {"blocked": 1, "not found": 3, "image": 9}, "ok"),
        (7, {}, "ok"),
    ],
)
def test_a_trouble_lasts_until_it_ends(warehouse, count, errors, health):
    found = nights(warehouse, (10, {}), *[(count, errors)] * 5, (10, {}))
    assert [shop.health for shop in found] == ["ok", *[health] * 5, "ok"]


def test_the_problem_names_its_cause(warehouse):
    problem = nights(warehouse, (10, {}), (2, {"blocked": 2}))[-1].problem
    assert problem.endswith("against 10 as a rule. It lost 2 of 3 pages (refused, as with status 403: 2).")


@sqlite_only
@pytest.mark.parametrize(
    ("count", "errors", "at_last"), [(3, {}, "ok"), (0, {}, "yielding less"), (3, {"blocked": 2}, "yielding less")]
)
def test_only_a_smaller_range_becomes_usual_after_a_month(warehouse, count, errors, at_last):
    found = nights(warehouse, (10, {}), *[(count, errors)] * 3, apart=16)
    assert [shop.health for shop in found[2:]] == ["yielding less", at_last]


@sqlite_only
def test_a_list_site_that_lost_its_rows_is_in_trouble(run, db):
    rows = "".join(
        f'<li><a href="/paper/{n}">Theory of {word}s</a> <span>A. {word.title()}</span> <time>{2000 + n}</time></li>'
        for n, word in enumerate(["graph", "knot", "ring", "field", "group", "sheave", "lattice", "space"])
    )
    page = {"/": f"<h1>Papers</h1><ul>{rows}</ul>"}
    with serving(lambda asked: page.get(asked.path)) as site:
        run("crawl", site.url, "--delay", 0, "--depth", 0, "--db", db)
        page["/"] = "<h1>Papers</h1><p>We are moving our archive, and will be back with all of it before long.</p>"
        for _ in range(3):
            run("crawl", site.url, "--delay", 0, "--depth", 0, "--render", "never", "--db", db)
    [shop] = json.loads(run("status", "--format", "json", "--db", db).out)["shops"]
    assert shop["problem"] == "Its last crawl found 0 rows, against 8 as a rule."


@sqlite_only
def test_a_shop_whose_lists_are_refused_stays_blocked(run, db):
    home = lists.page('<nav><a href="/lamps">Lamps</a> <a href="/about">About us</a></nav><p>Welcome to our shop.</p>')
    pages = {"/": home, "/about": home, "/lamps": lists.shop_page(lists.LAMPS)}
    found = []
    with serving(lambda asked: pages.get(asked.path)) as site:
        for _ in range(4):
            run("crawl", site.url, "--delay", 0, "--render", "never", "--db", db)
            found += json.loads(run("status", "--format", "json", "--db", db).out)["shops"]
            pages["/lamps"] = Reply(status=403)
    assert [shop["health"] for shop in found] == ["ok", "blocked", "blocked", "blocked"]
    assert "403" in found[-1]["problem"]
