import pytest

from tests.support.crawling import card, goods, home_page, html_page, item_page, list_page
from tests.support.maze import OPAQUE, TELLING, Maze
from tests.support.server import Reply, redirect
from webominer.crawler import CrawlOptions, Site, crawl_sites
from webominer.fetching.blocking import run_blocking
from webominer.warehouse import Warehouse

LAMPS, CHAIRS, DESKS = goods("lamp"), goods("chair"), goods("desk")


def pages_asked(server):
    return [target for target in server.targets if target not in ("/robots.txt", "/sitemap.xml")]


@pytest.mark.parametrize(("words", "sitemap"), [(TELLING, True), (OPAQUE, False)], ids=["telling", "opaque"])
def test_all_products_of_a_shop_full_of_traps_are_found_with_few_requests(serve, crawler, words, sitemap):
    maze = Maze(2000, words, sitemap=sitemap)
    server = serve(maze)
    with Warehouse.open(crawler.db) as warehouse:  # not by `crawler`, which would go on to match 2,000 offers
        (report,) = run_blocking(crawl_sites(warehouse, [Site(start=server.url, delay=0)], CrawlOptions()))
    assert crawler.prices() == {good.name: good.price for good in maze.goods}
    assert (report.status, report.offers, report.errors) == ("finished", 2000, {})
    assert len(server.log) <= 1.5 * maze.fewest_requests
    unwanted = ("/private", "print=", "/cart", "/login", "sort=", "color=")
    assert sum(f"/{words['item']}/" in target for target in server.targets) == report.audit.agreed == 5
    assert [target for target in server.targets if any(part in target for part in unwanted)] == []


def test_lists_below_several_pages_of_mere_links_are_reached(serve, crawler):
    hubs = {"/": "/one", "/one": "/one/two", "/one/two": "/three/x", "/three/x": "/four/y"}
    server = serve({path: home_page(link) for path, link in hubs.items()} | {"/four/y": list_page(LAMPS)})
    crawler(server.url)
    assert crawler.prices() == LAMPS


def test_a_category_is_found_behind_many_dull_pages_with_the_same_kind_of_address(serve, crawler):
    dull = {f"/{word}": home_page() for word in ("team", "values", "history", "partners", "awards", "wood")}
    crawler(serve({"/": home_page(*dull, "/lamps"), **dull, "/lamps": list_page(LAMPS)}).url)
    assert crawler.prices() == LAMPS


def test_a_list_that_begins_with_known_products_is_still_read_in_a_small_shop(serve, crawler):
    pages = {
        "/": home_page("/c/lamps", "/c/chairs", "/all"),
        "/c/lamps": list_page(LAMPS),
        "/c/chairs": list_page(CHAIRS),
    }
    pages |= {"/all": list_page(LAMPS, "/all?page=2"), "/all?page=2": list_page(CHAIRS, "/all?page=3")}
    crawler(serve(pages | {"/all?page=3": list_page(DESKS)}).url)
    assert crawler.prices() == LAMPS | CHAIRS | DESKS


def test_an_offer_gets_its_category_from_its_list_and_not_from_the_home_page(serve, crawler):
    home = list_page(LAMPS, links=["/c/lamps"], title="Welcome")
    crawler(serve({"/": home, "/c/lamps": list_page(LAMPS, title="Lamps")}).url)
    assert {offer["category"] for offer in crawler.export()} == {"Lamps"}


def test_paging_adds_no_depth_and_links_do(serve, crawler):
    pages = {"/lamps": list_page(LAMPS, "/lamps?page=2", ["/desks"]), "/lamps?page=2": list_page(CHAIRS)}
    server = serve(pages | {"/desks": list_page(DESKS)})
    crawler(f"{server.url}/lamps", depth=0, audit=0)
    assert server.targets == ["/robots.txt", "/lamps", "/lamps?page=2"]


def test_sitemaps_reveal_unlinked_lists_and_products(serve, crawler):
    server = serve({"/": home_page("/c/lamps"), "/c/lamps": list_page(LAMPS), "/c/chairs": list_page(CHAIRS)})
    paths = ("/c/chairs", "/item/oak-lamp-5", "/item/walnut-lamp-1")
    index = f"<sitemapindex><loc>{server.url}/shop.xml</loc><loc>{server.url}/blog-map.xml</loc></sitemapindex>"
    server.pages |= {
        "/robots.txt": f"Sitemap: {server.url}/index.xml",
        "/index.xml": index,
        "/shop.xml": "<urlset>" + "".join(f"<url><loc>{server.url}{path}</loc></url>" for path in paths),
        "/item/oak-lamp-5": item_page("Oak lamp 5", "77.00"),
    }
    crawler(server.url, audit=0)
    assert crawler.prices() == LAMPS | CHAIRS | {"Oak lamp 5": "77.00"}
    assert not {"/blog-map.xml", "/item/walnut-lamp-1"} & set(server.targets)


@pytest.mark.parametrize("session", ["v=a1b2c3d4e5f6a7b8", "sid=70031"])
def test_an_unusual_session_id_doubles_neither_requests_nor_offers(serve, crawler, session):
    def shop(asked):
        visitor = f"{session}{len(server.log)}"
        prices = {"/lamps": LAMPS, "/chairs": CHAIRS}.get(asked.path, {})
        cards = "".join(card(name, price, f"/item/{price}{asked.path}?{visitor}") for name, price in prices.items())
        return html_page("Goods", f"<ul>{cards}</ul>", [f"{path}?{visitor}" for path in ("/", "/lamps", "/chairs")])

    server = serve(shop)
    crawler(server.url, audit=0)
    assert pages_asked(server) == ["/", "/lamps", "/chairs"]
    assert (crawler(server.url).new, len(crawler.export())) == (0, 8)


def test_the_crawl_stays_on_its_site_and_in_its_language(serve, crawler):
    other = serve({"/lamps": list_page(LAMPS)})
    links = ("/de/stuehle", "/fr/chaises", "/de/partner", f"{other.url}/lamps", "/de/katalog.pdf")
    server = serve({"/de/": home_page(*links), "/de/stuehle": list_page(CHAIRS), "/de/partner": redirect(other.url)})
    report = crawler(f"{server.url}/de/", audit=0)
    assert pages_asked(server) == ["/de/", "/de/stuehle", "/de/partner"]
    assert (other.log, report.errors) == ([], {"off site": 1})


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [({"include": "/c/l*"}, LAMPS), ({"exclude": ["chairs", "/c/desks$"]}, LAMPS), ({"include": "/help/"}, DESKS)],
)
def test_include_and_exclude_patterns(serve, crawler, settings, wanted):
    lists = {"/c/lamps": LAMPS, "/c/chairs": CHAIRS, "/c/desks": DESKS, "/help": DESKS}
    crawler(serve({"/": home_page(*lists)} | {path: list_page(each) for path, each in lists.items()}).url, **settings)
    assert crawler.prices() == wanted


@pytest.mark.parametrize(("limit", "pages"), [({"max_pages": 3}, 3), ({"max_products": 5}, 2)])
def test_a_limit_ends_the_run_and_the_next_begins_afresh(serve, crawler, limit, pages):
    def endless(asked):
        page = int(asked.query.get("page", 1))
        return list_page(goods("lamp", first=4 * page), f"/lamps?page={page + 1}")

    server = serve({"/lamps": endless})
    for _ in range(2):
        report = crawler(f"{server.url}/lamps", **limit)
        assert (report.status, report.pages, report.offers, report.resumed) == ("limited", pages, 4 * pages, False)


def test_a_list_of_other_records_is_paged_on_a_site_without_products(serve, crawler):
    def papers(asked):
        page = int(asked.query.get("page", 1))
        rows = "".join(
            f'<li><a href="/paper/{n}">Mining lists, part {n}</a> <span>Journal {n % 3}</span> <i>{2000 + n}</i>'
            for n in range(8 * page, 8 * page + 8)
        )
        more = f'<a rel="next" href="/papers?page={page + 1}">Next</a>' if page < 6 else ""
        return Reply(html_page("Papers", f"<ul>{rows}</ul>{more}"))

    server = serve({"/": home_page("/papers"), "/papers": papers})
    assert crawler(server.url).lists == 1
    assert "/papers?page=6" in server.targets


def test_the_sitemaps_of_other_languages_are_not_read(serve, crawler):
    server = serve({"/de/": list_page(LAMPS)})
    parts = "".join(f"<loc>{server.url}/map-{name}.xml</loc>" for name in ("fr", "de", "pt-br", "goods"))
    server.pages["/sitemap.xml"] = f"<sitemapindex>{parts}</sitemapindex>"
    crawler(f"{server.url}/de/", audit=0)
    assert [target for target in server.targets if "/map-" in target] == ["/map-de.xml", "/map-goods.xml"]
