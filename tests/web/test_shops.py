"""Crawl plans, re-crawls, and the `serve` command."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from decimal import Decimal
from urllib.request import urlopen

import pytest

from tests.support.lists import LAMPS, shop_page
from tests.support.stocking import day, item, stored_offers, visit
from tests.wrappers.test_corrections import LAYOUTS, node_of, pay
from tests.wrappers.test_corrections import page as two_prices
from webominer.crawler.plans import Planner, remember
from webominer.document import parse
from webominer.warehouse.shops import ensure_shop


def test_a_second_address_joins_the_shops_plan(warehouse):
    planner = Planner()
    with warehouse.write() as connection:
        first = planner.site_at(connection, "shop.example/lamps", {"delay": 5})
        remember(connection, ensure_shop(connection, first.shop, url=first.start[0]), first)
        both = planner.site_at(connection, "https://www.shop.example/desks", {})
    assert (both.shop, both.delay) == ("shop.example", 5)
    assert both.start == ("https://shop.example/lamps", "https://www.shop.example/desks")


def test_shops_toml_outranks_a_plan_and_only_planned_shops_are_scheduled(warehouse, tmp_path):
    (config := tmp_path / "shops.toml").write_text(
        '[[shop]]\nname = "Mine"\nstart = "https://a.example/"\nexclude = "/x"'
    )
    planner = Planner(config)
    with warehouse.write() as connection:
        shop = ensure_shop(connection, "Mine", url="https://a.example/", recrawl_seconds=60)
        assert planner.scheduled(connection) == []
        planner.schedule(connection, shop, 3600)
        assert [site.exclude for site in planner.scheduled(connection)] == [("/x",)]
        planner.schedule(connection, shop, None)
        assert planner.scheduled(connection) == []


def test_a_shop_that_is_due_is_crawled_once(dashboard, shops):
    visit(dashboard.warehouse, day(0), shop="Depot")
    with dashboard.warehouse.write() as connection:
        shop = ensure_shop(connection, "Depot", url=shops[0].url)
        remember(connection, shop, Planner().site_of(connection, shop).with_settings({"delay": 0}))
    assert dashboard.api("/shops/1", "PATCH", every="1d")["scheduled"]
    for _ in range(2):
        dashboard.crawls.attend()
        assert [(crawl.id, crawl.status) for crawl in dashboard.ended_crawls()] == [(1, "finished")]
    detail = dashboard.api("/shops/1")
    assert [run["offers"] for run in detail["runs"]] == [len(shops[0].listings), 0]
    assert detail["wrapper_changes"][-1]["reason"] == "learned"


def test_a_shop_is_removed_with_its_offers(dashboard):
    visit(dashboard.warehouse, day(0), item("Lamp", 5))
    assert "no address to crawl" in dashboard.ask("POST", "/api/v1/crawls", {"shop_id": 1}).json["detail"]
    dashboard.api("/shops/1", "DELETE")
    assert not stored_offers(dashboard.warehouse)


@contextmanager
def started(folder, *arguments):
    command = [sys.executable, "-m", "webominer", *arguments, "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(found[1] for line in process.stderr if (found := re.search(r"dashboard is at (\S+)", line)))
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 0)


@pytest.mark.parametrize(("arguments", "shown"), [(["serve"], "To begin"), (["demo", "--serve"], "Biggest drops")])
def test_the_command_serves_this_machine_until_interrupted(tmp_path, monkeypatch, arguments, shown):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with started(tmp_path, *arguments) as address, urlopen(address) as response:
        assert address.startswith("http://127.0.0.1:")
        assert shown in response.read().decode()


def test_a_port_that_is_taken_is_named(run, serve):
    port = serve({}).server_port
    result = run("serve", "--port", port)
    assert (result.code, f"Cannot listen on port {port}" in result.err) == (1, True)


def test_a_preview_is_told_that_its_site_is_no_shop(dashboard, serve):
    preview = dashboard.api("/previews", "POST", url=serve({"/": shop_page(LAMPS)}).url)
    told = dashboard.api(f"/previews/{preview['id']}/is-shop", "POST", is_shop="false")
    assert (len(preview["products"]), told["products"], len(told["rows"])) == (len(LAMPS), [], len(LAMPS))
    assert dashboard.api("/previews", "POST", url=preview["address"])["kind"] == "record_list"
    assert dashboard.api(f"/previews/{preview['id']}/is-shop", "POST", is_shop=True)["products"] == preview["products"]


def test_a_crawl_stores_what_the_preview_showed_after_a_click(dashboard, serve):
    plain, sale = LAYOUTS["boxes"]
    html = two_prices([plain, plain, sale] * 3 + [plain, plain, "<p class=k>{pay}</p>"])
    address = serve({"/": html}).url
    api = f"/previews/{dashboard.api('/previews', url=address)['id']}"
    shown = dashboard.api(f"{api}/example", node=node_of(parse(html), "$50.50"), column="price", value="$50.50")
    assert [one["price"] for one in shown["products"]] == [*(str(pay(n)) for n in range(11)), None]
    assert "Larch desk lamp" in shown["warnings"][0]
    dashboard.api(f"{api}/save", "POST")
    dashboard.api("/crawls", url=address, delay=0)
    dashboard.ended_crawls()
    stored = {offer.name: offer.price for offer in stored_offers(dashboard.warehouse)}
    assert stored == {one["name"]: one["price"] and Decimal(one["price"]) for one in shown["products"]}
