import asyncio
import json
from decimal import Decimal
from urllib.request import urlopen

import pytest

import webominer
from tests.support.crawling import card, goods, html_page, item_page
from tests.support.server import Reply, redirect
from tests.support.storefront import Storefront, item_path, item_requests
from webominer.api.wrappers import save_wrapper
from webominer.crawler import CrawlOptions, Site, crawl_sites
from webominer.document import parse
from webominer.fetching.blocking import run_blocking
from webominer.warehouse import Warehouse
from webominer.wrappers.corrections import point_at

LAMPS = goods("lamp", 12)


def less(price):
    return f"{Decimal(price) * Decimal('0.8'):.2f}"


def two_amounts(name, price):
    """Nothing on the card says that the lower amount is only for some buyers."""
    return card(name, price).replace(f"<p>${price}</p>", f'<p class="a">${less(price)}</p><p class="b">${price}</p>')


def dearer_item(name, price):
    return item_page(name, f"{Decimal(price) + 7}")


def rows(run, crawler, *command):
    return json.loads(run(*command, "--format", "json", "--db", crawler.db).out)


def test_five_items_are_checked_at_first_and_fewer_later(serve, crawler, run):
    server = serve(Storefront({"/c/lamps": LAMPS}))
    assert "5 of 5 checked prices agree" in crawler.command(server.url, "--delay", 0).err
    assert len(item_requests(server)) == 5
    assert [(shop["checked"], shop["agreed"]) for shop in rows(run, crawler, "shop", "list")] == [(5, 5)]
    assert "5 of 5 checked prices agree" in run("status", "--format", "table", "--db", crawler.db).out
    assert (crawler(server.url).audit.agreed, len(item_requests(server))) == (2, 7)
    assert crawler(server.url, audit=8).audit.agreed == 8


def test_an_audit_can_be_turned_off(serve, crawler, run):
    server = serve(Storefront({"/c/lamps": LAMPS}))
    assert "not checked" in crawler.command(server.url, "--delay", 0, "--audit", 0).err
    assert item_requests(server) == []
    assert rows(run, crawler, "shop", "list")[0]["checked"] == 0


def test_a_passed_audit_raises_confidence(serve, crawler):
    server = serve(Storefront({"/c/lamps": LAMPS}, two_amounts, lambda name, price: item_page(name, less(price))))
    crawler(server.url, audit=0)
    before = [offer["confidence"] for offer in crawler.export()]
    crawler(server.url)
    assert all(old < offer["confidence"] for old, offer in zip(before, crawler.export(), strict=True))


def test_a_changed_price_and_a_rare_shape_of_card_are_checked_first(serve, crawler):
    def draw(name, price):
        return card(name, price).replace("<p>", "<p><del>$99.00</del> " if name == "Birch lamp 7" else "<p>")

    server = serve(shop := Storefront({"/c/lamps": LAMPS}, draw))
    crawler(server.url, audit=2)
    assert item_path("Birch lamp 7") in item_requests(server)
    shop.lists["/c/lamps"]["Maple lamp 9"] = "35.00"
    crawler(server.url, audit=1)
    assert item_requests(server)[2:] == [item_path("Maple lamp 9")]


def test_a_misread_price_is_mended_in_the_first_crawl_and_stays_so(serve, crawler, run):
    server = serve(shop := Storefront({"/c/lamps": LAMPS}, two_amounts, page_size=6))
    report = crawler(server.url)
    assert (crawler.prices(), report.audit.mended, report.audit.disagreements) == (LAMPS, ("price",), ())
    assert (report.new, report.changed, report.held, len(crawler.export("history"))) == (12, 0, 0, 12)
    assert server.targets.count("/c/lamps?page=2") == 1
    shop.lists["/c/lamps"]["Oak lamp 5"] = "21.00"
    assert (crawler(server.url, audit=0).changed, crawler.prices()) == (1, shop.prices)
    assert rows(run, crawler, "status")["shops"][0]["health"] == "ok"


def test_mending_what_earlier_crawls_misread_is_no_change(serve, crawler):
    server = serve(Storefront({"/c/lamps": LAMPS}, two_amounts))
    crawler(server.url, audit=0)
    assert crawler.prices() == {name: less(price) for name, price in LAMPS.items()}
    report = crawler(server.url)
    assert (report.new, report.changed, report.gone) == (0, 0, 0)
    assert sorted(row["price"] for row in crawler.export("history")) == sorted(LAMPS.values())


def test_a_misread_name_is_mended(serve, crawler):
    def draw(name, price):
        link, slogan = item_path(name), f"Bright idea for every {['hall', 'den', 'loft'][len(name) % 3]} corner"
        return f'<li><a href="{link}"><img src="{link}.png"><h3>{slogan}</h3></a><p>{name}</p><p>${price}</p></li>'

    report = crawler(serve(Storefront({"/c/lamps": LAMPS}, draw)).url)
    assert (report.audit.mended, crawler.prices(), len(crawler.export())) == (("name",), LAMPS, 12)


def test_prices_that_nothing_on_the_cards_can_mend_are_held_until_an_audit_passes(serve, crawler, run):
    server = serve(shop := Storefront({"/c/lamps": LAMPS}, draw_item=dearer_item))
    told = crawler.command(server.url, "--delay", 0).err
    assert "0 of 10 checked prices agree" in told
    assert f"{server.url}/c/lamps" in told
    assert f"{server.url}/item/" in told
    (status,) = rows(run, crawler, "status")["shops"]
    assert (status["health"], status["held"]) == ("misread", 12)
    crawler(server.url)
    crawler(server.url, max_pages=2)
    assert set(crawler.prices().values()) == {None}
    shop.draw_item = item_page
    crawler(server.url)
    assert (crawler.prices(), rows(run, crawler, "status")["shops"][0]["health"]) == (LAMPS, "ok")


def test_one_item_that_disagrees_holds_only_its_own_price(serve, crawler):
    server = serve(shop := Storefront({"/c/lamps": goods("lamp", 5)}))
    shop.special[item_path("Oak lamp 5")] = item_page("Oak lamp 5", "77.00")
    report = crawler(server.url)
    assert [(one.field, one.listed, one.stated) for one in report.audit.disagreements] == [("price", "25.50", "77.00")]
    assert crawler.prices() == shop.prices | {"Oak lamp 5": None}


@pytest.mark.parametrize(
    "page",
    [redirect("/item/other"), redirect("/c/lamps"), item_page("Garden hose 20 m", "9.00"), None, Reply(status=403)],
    ids=["another product", "a list", "another product in its place", "not found", "refused"],
)
def test_a_page_that_is_not_about_the_item_is_no_evidence(serve, crawler, page):
    server = serve(shop := Storefront({"/c/lamps": goods("lamp", 5)}))
    shop.special |= {item_path("Oak lamp 5"): page, "/item/other": item_page("Oak lamp 50", "77.00")}
    report = crawler(server.url)
    assert (report.audit.checked, report.audit.agreed, report.errors, crawler.prices()) == (4, 4, {}, shop.prices)


def test_sold_out_on_the_page_and_in_stock_on_the_card_disagree_but_hold_no_price(serve, crawler):
    def sold_out(name, price):
        return html_page(name, f"<p>${price}</p><p>Out of stock</p><button disabled>Add to cart</button>")

    shop = Storefront({"/c/lamps": LAMPS}, lambda *one: card(*one).replace("</li>", "<p>In stock</p></li>"), sold_out)
    report = crawler(serve(shop).url)
    assert ({one.field for one in report.audit.disagreements}, crawler.prices()) == ({"availability"}, LAMPS)


def test_a_long_crawl_that_meets_its_limit_leaves_room_for_the_audit(serve, crawler):
    server = serve(Storefront({"/c/lamps": goods("lamp", 100)}, page_size=4))
    report = crawler(f"{server.url}/c/lamps", max_pages=20, audit=1)
    assert (report.status, report.pages, report.audit.agreed) == ("limited", 20, 1)


def test_a_price_that_the_user_pointed_out_is_neither_mended_nor_held(serve, crawler):
    server = serve(shop := Storefront({"/c/lamps": LAMPS}, two_amounts, lambda *one: item_page(one[0], less(one[1]))))
    html, url = shop.list_page("/c/lamps"), f"{server.url}/c/lamps"
    document = parse(html, url)
    node = next(node for node in document.tree.texts if document.tree.value[node] == "$13.50")
    with Warehouse.open(crawler.db) as warehouse:
        save_wrapper(warehouse, url, point_at(webominer.learn(html, url=url), document, node, "price", "$13.50"))
    audit = crawler(server.url).audit
    assert (crawler.prices(), audit.agreed, audit.mended, audit.held) == (LAMPS, 0, (), 0)
    assert audit.doubts_prices


def test_a_crawl_that_is_interrupted_before_its_audit_mends_its_earlier_pages_on_resuming(serve, crawler):
    def interrupt(progress):
        if progress.url.endswith("page=2"):
            raise asyncio.CancelledError

    server = serve(Storefront({"/c/lamps": LAMPS}, two_amounts, page_size=4))
    with pytest.raises(asyncio.CancelledError):
        crawler(server.url, on_progress=interrupt)
    report = crawler(server.url)
    assert (report.resumed, report.audit.mended, crawler.prices()) == (True, ("price",), LAMPS)
    assert server.targets.count("/c/lamps") == 1


def test_the_dashboard_links_to_both_pages_of_a_disagreement(serve, dashboard):
    server = serve(shop := Storefront({"/c/lamps": goods("lamp", 5)}))
    shop.special[item_path("Oak lamp 5")] = item_page("Oak lamp 5", "77.00")
    run_blocking(crawl_sites(dashboard.warehouse, [Site(start=server.url, delay=0)], CrawlOptions()))
    with urlopen(f"{dashboard.url}/shops/1") as answer:
        html = answer.read().decode()
    assert "4 of 5 checked prices agree" in html
    assert all(f'href="{server.url}{path}"' in html for path in ("/c/lamps", item_path("Oak lamp 5")))
