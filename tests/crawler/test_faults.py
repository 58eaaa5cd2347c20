import gzip
import socket
import sqlite3
import struct
import time
from contextlib import closing
from itertools import count

import pytest

from tests.support.crawling import card, goods, home_page, html_page, list_page
from tests.support.server import Reply, redirect
from webominer.values.addresses import page_after

LAMPS, MORE_LAMPS, CHAIRS = goods("lamp", 6), goods("lamp", 6, first=7), goods("chair")


def drip(connection):
    connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n")
    for _ in range(200):
        connection.sendall(b" ")
        time.sleep(0.05)


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()


def cut_short(connection):
    connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n" + list_page(goods("rug")).encode())


def dump(db):
    with closing(sqlite3.connect(db)) as connection:
        return list(connection.iterdump())


def test_each_fault_costs_one_page(serve, crawler):
    faults = {
        "/c/silent": lambda _: lambda connection: connection.recv(1),
        "/c/drip": lambda _: drip,
        "/c/reset": lambda _: reset,
        "/c/short": lambda _: cut_short,
        "/c/loop": redirect("/c/loop"),
        "/c/bomb": Reply(gzip.compress(bytes(10**6)) * 100, headers={"Content-Encoding": "gzip"}),
        "/c/pdf": Reply(b"%PDF-1.7", headers={"Content-Type": "application/pdf"}),
        "/c/gone": None,
    }
    server = serve({"/": home_page(*faults, "/c/chairs", "http://[broken"), **faults, "/c/chairs": list_page(CHAIRS)})
    report = crawler(server.url, timeout=2)
    assert (report.status, crawler.prices()) == ("finished", CHAIRS)
    once = ("connection lost", "broken response", "redirect loop", "too large", "not a page", "not found")
    assert report.errors == {"timeout": 2, **dict.fromkeys(once, 1)}


@pytest.mark.parametrize(("page", "cause"), [(None, "404 Not Found"), (b"%PDF-1.7", "PDF"), ("", "empty")])
def test_a_bad_start_address_gets_one_sentence_and_leaves_the_warehouse_as_it_was(serve, crawler, page, cause):
    before = dump(crawler.db)
    result = crawler.command(serve({"/": page}).url, "--delay", 0)
    assert (result.code, result.err.count("\n"), dump(crawler.db)) == (1, 1, before)
    assert cause in result.err


def test_a_refused_connection_names_the_address(crawler):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/lamps"
        result = crawler.command(url)
    assert result.code == 1
    assert f"Could not fetch {url}: " in result.err
    assert "refused the connection" in result.err


@pytest.fixture
def shop(serve, crawler):
    """Crawled once, after which its first lamp is taken off the list."""
    server = serve({"/": home_page("/c/lamps", "/c/chairs"), "/c/chairs": list_page(CHAIRS)})
    server.pages |= {"/c/lamps": list_page(LAMPS, "/c/lamps?page=2"), "/c/lamps?page=2": list_page(MORE_LAMPS)}
    crawler(server.url)
    server.pages["/c/lamps"] = list_page(dict(list(LAMPS.items())[1:]), "/c/lamps?page=2")
    return server


def test_an_offer_is_gone_after_a_complete_read_of_its_list_whatever_befalls_other_lists(shop, crawler):
    shop.pages["/c/chairs"] = None
    assert crawler(shop.url).gone == 1
    assert (LAMPS | MORE_LAMPS | CHAIRS).keys() - crawler.prices().keys() == {"Walnut lamp 1"}


@pytest.mark.parametrize("second_page", [None, Reply(status=400), html_page("Goods", "<p>Please wait.</p>")])
def test_nothing_is_gone_from_a_list_that_lost_a_page(shop, crawler, second_page):
    shop.pages["/c/lamps?page=2"] = second_page
    assert crawler(shop.url).gone == 0


def test_a_lost_page_in_the_middle_of_a_list_costs_only_its_own_products(shop, crawler):
    shop.pages |= {"/c/lamps?page=2": Reply(status=400), "/c/lamps?page=3": list_page(goods("lamp", first=20))}
    report = crawler(shop.url)
    assert (report.new, report.gone, report.errors) == (4, 0, {"bad request": 1})


@pytest.mark.parametrize(
    ("previous", "lost", "after"),
    [
        ("/c/7", "/c/7?page=2", "/c/7?page=3"),
        ("/c", "/c?start=24", "/c?start=48"),
        ("/c?from=48&n=24", "/c?from=72&n=24", "/c?from=96&n=24"),
        ("/c", "/c?cursor=abc", None),
    ],
)
def test_the_page_after_a_lost_one_is_guessed_from_the_step(previous, lost, after):
    site = "http://shop24.example:81"
    assert page_after(site + previous, site + lost) == (after and site + after)


def test_nothing_is_gone_from_a_list_that_now_redirects_to_the_home_page(shop, crawler):
    shop.pages |= {"/": list_page(goods("rug"), links=["/c/chairs"]), "/c/chairs": redirect("/")}
    report = crawler(shop.url)
    assert (report.gone, report.errors) == (0, {"not found": 1})


def test_nothing_is_gone_from_a_list_whose_load_more_was_not_pressed(serve, crawler):
    firsts = count(1)
    more = "<button>Load more</button></main>"
    server = serve({"/": lambda _: list_page(goods("lamp", 6, next(firsts))).replace("</main>", more)})
    crawler(server.url)
    report = crawler(server.url)
    assert (report.new, report.gone) == (1, 0)
    assert "--render always" in report.warnings[0]


@pytest.mark.parametrize("third_page", [redirect("/c/lamps"), list_page(LAMPS)])
def test_nothing_is_gone_from_a_list_that_falls_back_to_its_first_page(serve, crawler, third_page):
    server = serve({"/c/lamps": list_page(LAMPS, "?page=2"), "/c/lamps?page=2": list_page(MORE_LAMPS, "?page=3")})
    server.pages["/c/lamps?page=3"] = list_page(goods("lamp", first=20))
    crawler(f"{server.url}/c/lamps")
    server.pages["/c/lamps?page=3"] = third_page
    assert crawler(f"{server.url}/c/lamps").gone == 0


def test_a_pager_that_repeats_its_last_page_has_shown_the_end(shop, crawler):
    shop.pages["/c/lamps?page=2"] = shop.pages["/c/lamps?page=3"] = list_page(MORE_LAMPS, "/c/lamps?page=3")
    assert crawler(shop.url).gone == 1


def test_nothing_is_gone_from_a_page_that_breaks_off(shop, crawler):
    shop.pages["/c/lamps?page=2"] = list_page(MORE_LAMPS).rpartition("<li>")[0]
    report = crawler(shop.url)
    assert report.gone == 0
    assert "breaks off" in report.warnings[0]


RECOMMENDED = (
    f"<aside><h2>You may also like</h2><ul>{''.join(card(*one) for one in goods('vase').items())}</ul></aside>"
)


@pytest.mark.parametrize(
    "pager",
    [
        "<button>1</button><button>2</button>",
        '1 <a href="javascript:go(2)">2</a>',
        "<button disabled>Previous</button><button>Next ›</button>",
        f'<button aria-label="Next page"></button>{RECOMMENDED}',
        f"<button>1</button><button>2</button>{RECOMMENDED}",
    ],
    ids=["buttons", "script links", "only next", "an icon above recommendations", "numbers above recommendations"],
)
def test_nothing_is_gone_from_a_list_that_scripts_page(serve, crawler, pager):
    firsts = count(1)
    server = serve({"/": lambda _: list_page(goods("lamp", 6, next(firsts))).replace("</main>", f"{pager}</main>")})
    crawler(server.url, depth=0)
    report = crawler(server.url, depth=0)
    assert (report.new, report.gone) == (1, 0)
    assert "paged by scripts" in report.warnings[0]


def test_the_arrows_of_a_carousel_below_a_list_are_no_pager(serve, crawler):
    below = RECOMMENDED.replace("<ul>", "<button>Next</button><ul>") + "<button>1</button><button>2</button></main>"
    firsts = count(1)
    server = serve({"/": lambda _: list_page(goods("lamp", 6, next(firsts))).replace("</main>", below)})
    crawler(server.url, depth=0)
    assert crawler(server.url, depth=0).gone == 1


def test_a_list_is_read_to_its_end_when_its_cards_share_a_link(serve, crawler):
    def paged(asked):
        page = int(asked.query.get("page", 1))
        cards = (card(name, price, f"/order#{price}") for name, price in goods("lamp", 4, 4 * page).items())
        pager = f'<a rel="next" href="/lamps?page={page + 1}">Next</a>' * (page < 3)
        return html_page("Lamps", f"<ul>{''.join(cards)}</ul>{pager}")

    crawler(serve({"/lamps": paged}).url + "/lamps")
    assert crawler.prices() == goods("lamp", 12, 4)


def test_nothing_is_gone_after_a_crawl_that_was_cut_short(shop, crawler):
    assert crawler(shop.url, max_pages=3).gone == 0


def test_a_pager_that_runs_past_a_short_last_page_has_still_shown_the_end(shop, crawler):
    shop.pages["/c/lamps?page=2"] = list_page(goods("lamp", 4, first=7), "/c/lamps?page=3")
    shop.pages["/c/lamps?page=3"] = html_page("Goods", "<p>No products found.</p>")
    assert crawler(shop.url).gone == 3


def test_a_list_that_was_left_unfinished_is_read_to_its_end_when_it_alone_can_tell_what_is_gone(serve, crawler):
    stock = goods("lamp", 100)

    def paged(asked):
        page = int(asked.query.get("page", 1))
        shown = dict(list(stock.items())[4 * page - 4 : 4 * page + 4 * (page == 24)])
        return list_page(shown, f"{asked.path}?page={page + 1}" if page < 24 else None)

    server = serve({"/": home_page("/c/lamps", "/all"), "/c/lamps": paged, "/all": paged})
    crawler(server.url)
    assert "/all?page=24" not in server.targets
    del stock["Walnut lamp 1"]
    assert crawler(server.url).gone == 1
    assert "/all?page=24" in server.targets


def test_a_sudden_fall_in_yield_is_a_warning_and_delists_nothing(serve, crawler):
    sizes = count(20, -16)
    server = serve({"/": lambda _: list_page(goods("lamp", next(sizes)))})
    crawler(server.url)
    result = crawler.command(server.url, "--delay", 0)
    assert (result.code, len(crawler.prices())) == (0, 20)
    assert "Warning: The yield fell to 4 offers from the usual 20" in result.err


def test_a_narrower_crawl_is_no_fall_in_yield(serve, crawler):
    pages = {"/c/lamps": list_page(goods("lamp", 20)), "/c/chairs": list_page(CHAIRS)}
    server = serve({"/": home_page(*pages), **pages})
    assert crawler(server.url).offers == 24
    report = crawler(f"{server.url}/c/chairs", depth=0)
    assert (report.offers, report.warnings) == (4, ())


def test_a_crawl_that_an_error_of_ours_ends_is_recorded_as_failed(serve, crawler, tmp_path):
    (tmp_path / "mirror").write_text("a file where the folder should be")
    report = crawler(serve({"/": list_page(LAMPS)}).url, mirror=tmp_path / "mirror")
    with closing(sqlite3.connect(crawler.db)) as connection:
        assert connection.execute("SELECT status, message FROM runs").fetchall() == [("failed", report.message)]


def test_a_site_without_products_says_so(serve, crawler):
    result = crawler.command(serve({"/": home_page()}).url, "--delay", 0)
    assert result.code == 0
    assert "No products or other lists were found" in result.err
