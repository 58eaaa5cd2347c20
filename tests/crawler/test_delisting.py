import pytest

import webominer
from tests.support.crawling import goods, html_page, item_page, list_page
from tests.support.server import Reply, redirect
from tests.support.storefront import Storefront, item_path, item_requests
from webominer.crawler.selection import Selection

LAMPS, CHAIRS, RUGS = goods("lamp", 8), goods("chair", 8), goods("rug", 8)
LAMP, STOOL = {"Acme Iris Lamp": "40.00"}, {"Birch Stool": "25.00"}


@pytest.fixture
def tracked(serve, crawler):
    """`tracked(page)` puts that page at a tracked lamp's address, crawls, and returns the other offers' prices."""
    pages = {"/item/lamp": item_page(*LAMP.copy().popitem()), "/item/stool": item_page(*STOOL.copy().popitem())}
    server = serve(pages | {"/": list_page(RUGS), "/c/rugs": list_page(RUGS), "/hose": item_page("Acme Hose", "9.00")})
    server.pages["/category/empty"] = html_page("Lighting", "<p>No products found.</p>")
    site = webominer.Site(urls=[server.url + path for path in pages])
    crawler(site)

    def crawl_with(page):
        server.pages["/item/lamp"] = page
        crawler(site)
        prices = crawler.prices()
        assert prices.pop("Birch Stool") == "25.00"
        return prices

    return crawl_with


@pytest.mark.parametrize(
    "page", [None, redirect("/"), list_page(RUGS, title="Page not found")], ids=["404", "home page", "soft 404"]
)
def test_a_tracked_item_is_gone_when_it_is_not_found_twice_in_a_row(tracked, page):
    assert [tracked(each) for each in (page, item_page("Acme Iris Lamp", "40.00"), page, page)] == [LAMP] * 3 + [{}]


@pytest.mark.parametrize(
    "page",
    [
        redirect("/c/rugs"),
        redirect("/hose"),
        redirect("/category/empty"),
        html_page("Acme Iris Lamp", "<p>This product has been discontinued.</p>"),
        item_page("Acme Iris Lamp", "40.00").replace("<button>Add to cart</button>", "<p>Discontinued</p>"),
    ],
    ids=["a category", "another product", "an empty category", "a notice", "a notice beside its last price"],
)
def test_a_tracked_item_is_gone_when_its_page_says_so(tracked, page):
    assert tracked(page) == {}
    assert tracked(item_page("Acme Iris Lamp", "40.00")) == LAMP


def test_a_tracked_address_that_is_reused_gives_a_new_offer(tracked):
    assert tracked(item_page("Garden Hose 20 m", "9.00")) == {"Garden Hose 20 m": "9.00"}


@pytest.mark.parametrize(
    "page",
    [
        Reply(status=400),
        html_page("Back soon", "<p>We are tidying the shop.</p>"),
        item_page("Acme Iris Lamp", "40.00").replace("</main>", "<p>It replaces the discontinued Iris.</p></main>"),
    ],
    ids=["an error", "maintenance", "a word in its description"],
)
def test_a_tracked_item_is_not_gone_for_a_page_that_proves_nothing(tracked, page):
    assert [tracked(page), tracked(page)] == [LAMP, LAMP]


@pytest.fixture
def shop(serve, crawler):
    """Crawled once. `crawl()` crawls it again, with no audit, so that each request for an item is a question."""
    front = Storefront({"/c/lamps": LAMPS, "/c/chairs": CHAIRS, "/c/rugs": RUGS})
    front.server = serve(front)
    front.crawl = lambda: crawler(front.server.url, audit=0)
    front.crawl()
    return front


def test_an_offer_missing_from_a_list_of_one_page_is_gone_without_asking(shop):
    del shop.lists["/c/lamps"]["Oak lamp 5"]
    assert (shop.crawl().gone, item_requests(shop.server)) == (1, [])


def test_the_offers_of_a_list_that_has_vanished_are_gone_unless_their_pages_still_sell_them(shop, crawler):
    del shop.lists["/c/chairs"]
    shop.special[item_path("Oak chair 5")] = item_page("Oak chair 5", "24.00")
    assert [shop.crawl().gone, shop.crawl().gone] == [7, 0]
    assert crawler.prices() == LAMPS | RUGS | {"Oak chair 5": "24.00"}


def test_a_list_that_is_still_linked_has_to_be_missing_twice(shop):
    shop.lists["/c/chairs"], shop.special["/c/chairs"] = {}, None
    assert [shop.crawl().gone, shop.crawl().gone] == [0, 8]


@pytest.mark.parametrize(
    "page",
    [list_page(RUGS, title="Sorry, page not found"), list_page(RUGS, title="Oh dear"), redirect("/c/rugs"), None],
    ids=["soft 404", "soft 404 in other words", "another category", "404"],
)
def test_items_that_are_still_on_sale_outlast_a_list_that_shows_something_else(shop, crawler, page):
    shop.special["/c/chairs"] = page
    assert [shop.crawl().gone, shop.crawl().gone] == [0, 0]
    assert crawler.prices() == shop.prices


def test_an_item_that_slips_between_pages_in_mid_crawl_is_not_gone(shop, crawler):
    def second_page(_):
        shop.lists["/c/lamps"].pop("Walnut lamp 1", None)
        return shop.list_page("/c/lamps", 2)

    shop.page_size, shop.special["/c/lamps?page=2"] = 4, second_page
    assert (shop.crawl().gone, item_requests(shop.server)) == (0, [item_path("Oak lamp 5")])
    assert (shop.crawl().gone, crawler.prices()) == (1, shop.prices)


def test_an_offer_in_doubt_whose_page_fails_is_not_gone_yet(shop):
    shop.page_size, shop.special[item_path("Oak lamp 5")] = 4, Reply(status=400)
    del shop.lists["/c/lamps"]["Oak lamp 5"]
    assert shop.crawl().gone == 0
    shop.special.clear()
    assert shop.crawl().gone == 1


def test_a_narrower_crawl_does_not_ask_after_the_offers_of_other_lists(shop, crawler):
    assert crawler(f"{shop.server.url}/c/rugs", depth=0, audit=0).gone == 0
    assert item_requests(shop.server) == []


def test_a_shop_that_is_removed_just_as_its_crawl_starts_stays_removed(shop, crawler, run):
    name = crawler.export()[0]["shop"]
    (site,) = Selection(str(crawler.db), shops=[name]).sites()
    assert run("shop", "remove", name, "--yes", "--db", crawler.db).code == 0
    assert "was removed" in crawler(site).message
    assert name not in run("shop", "list", "--db", crawler.db).out


def test_an_item_that_moves_to_a_list_which_is_lost_that_day_is_not_gone(shop):
    shop.lists["/c/rugs"]["Oak lamp 5"] = shop.lists["/c/lamps"].pop("Oak lamp 5")
    shop.special["/c/rugs"] = None
    assert shop.crawl().gone == 0


def test_where_item_pages_are_refused_the_lists_decide_and_the_shop_is_not_blocked(shop):
    shop.page_size, shop.special = 2, {item_path(name): Reply(status=403) for name in shop.prices}
    for path in ("/c/lamps", "/c/rugs"):
        shop.lists[path] = dict(list(shop.lists[path].items())[2:])
    report = shop.crawl()
    assert (report.status, report.gone, len(item_requests(shop.server))) == ("finished", 4, 3)


def test_an_item_that_moves_to_a_list_which_shows_only_a_notice_is_not_gone(serve, crawler):
    shop = Storefront({"/lamps": LAMPS, "/chairs": CHAIRS | STOOL})
    server = serve(shop)
    crawler(server.url, audit=0)
    shop.lists = {"/lamps": LAMPS | STOOL, "/chairs": CHAIRS}
    shop.special["/lamps"] = html_page("Lamps", "<p>We are rearranging our shelves, and will be back tomorrow.</p>")
    crawler(server.url, audit=0)

    assert crawler.prices() == LAMPS | CHAIRS | STOOL
