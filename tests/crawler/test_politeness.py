import time
from email.utils import formatdate
from itertools import pairwise

import pytest

import webominer
from tests.support.crawling import goods, home_page, list_page
from tests.support.server import Reply, redirect
from tests.support.storefront import item_path
from webominer.crawler import Site

LAMPS, CHAIRS = goods("lamp"), goods("chair")
SHOP = {"/": home_page("/c/lamps", "/c/chairs"), "/c/lamps": list_page(LAMPS), "/c/chairs": list_page(CHAIRS)}
CHALLENGE = "<title>Just a moment...</title><h1>Checking your browser</h1><p>Verify you are human to continue.</p>"


def gaps(server):
    return [later.at - earlier.at for earlier, later in pairwise(server.log)]


def in_turn(*answers):
    """Each answer once, and then the last for ever."""
    left = list(answers)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def test_no_forbidden_path_is_asked_for_and_no_gap_is_shorter_than_the_delay(serve, crawler):
    robots = (
        "User-agent: *\nDisallow: /\n\nUser-agent: WebOMiner\nDisallow: /c/\nAllow: /c/lamps\nDisallow: /c/*?page=2"
    )
    pages = {"/robots.txt": robots, "/": home_page("/c/lamps", "/c/chairs", "/moved"), "/moved": redirect("/c/chairs")}
    server = serve(SHOP | pages | {"/c/lamps": list_page(LAMPS, "/c/lamps?page=2")})
    crawler(server.url, delay=0.1)
    assert sorted(set(server.targets) - set(map(item_path, LAMPS))) == [
        "/",
        "/c/lamps",
        "/moved",
        "/robots.txt",
        "/sitemap.xml",
    ]
    assert min(gaps(server)) >= 0.1
    assert all(asked.headers["User-Agent"].startswith("WebOMiner/") for asked in server.log)


def test_crawl_delay_outranks_a_shorter_delay(serve, crawler):
    server = serve(SHOP | {"/robots.txt": "User-agent: *\nCrawl-delay: 0.15"})
    crawler(server.url, depth=1)
    assert min(gaps(server)) >= 0.15


def test_the_delay_is_one_second_by_default(serve, crawler):
    server = serve({"/": list_page(LAMPS)})
    crawler.command(server.url, "--depth", 0)
    assert gaps(server)[0] >= 1


def test_hosts_run_side_by_side_and_shops_on_one_host_share_its_pace(serve, sqlite_db):
    one, two = serve(SHOP), serve(SHOP)
    sites = [Site(name=path, start=one.url + path) for path in ("/c/lamps", "/c/chairs")] + [Site(start=two.url)]
    webominer.crawl(sites, db=sqlite_db, delay=0.1, depth=1)
    assert min(gaps(one)) >= 0.1
    assert two.log[0].at < one.log[-1].at


@pytest.mark.parametrize(
    ("robots", "status", "cause"),
    [(Reply(status=500), "failed", "keep out"), ("User-agent: *\nDisallow: /", "blocked", "robots.txt")],
)
def test_a_site_that_says_keep_out_is_asked_for_nothing_else(serve, crawler, robots, status, cause):
    server = serve(SHOP | {"/robots.txt": robots})
    report = crawler(server.url)
    assert (report.status, set(server.targets)) == (status, {"/robots.txt"})
    assert cause in report.message


@pytest.mark.parametrize("robots", [Reply(status=403), redirect("/robots.txt"), b"\xff\xfe<html>"])
def test_a_robots_file_that_is_withheld_or_senseless_allows_everything(serve, crawler, robots):
    assert crawler(serve(SHOP | {"/robots.txt": robots}).url).offers == 8


@pytest.mark.parametrize(
    "wait", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)], ids=["seconds", "date"]
)
def test_retry_after_is_honoured(serve, crawler, wait):
    def lamps(_):
        return Reply(status=429, headers={"Retry-After": wait()}) if len(server.log) == 2 else list_page(LAMPS)

    server = serve({"/": lamps})
    report = crawler(server.url, depth=0)
    assert (report.offers, report.errors) == (4, {})
    assert gaps(server)[1] >= 1


def test_a_struggling_server_gets_longer_and_longer_pauses(serve, crawler):
    server = serve({"/": in_turn(Reply(status=503), Reply(status=502), list_page(LAMPS))})
    assert crawler(server.url, depth=0).offers == 4
    assert gaps(server)[1] >= 0.25
    assert gaps(server)[2] >= 0.5


@pytest.mark.parametrize(
    "refusal", [Reply(CHALLENGE), Reply(CHALLENGE, 403), Reply(status=429, headers={"Retry-After": "86400"})]
)
def test_a_challenge_or_a_long_ban_ends_the_site_at_once(serve, crawler, refusal):
    server = serve(SHOP | {"/c/lamps": refusal})
    result = crawler.command(server.url, "--delay", 0)
    assert (result.code, server.targets[-1], server.targets.count("/c/lamps")) == (1, "/c/lamps", 1)
    assert f"Error: {server.host} is blocked" in result.err


def test_one_forbidden_page_is_only_a_page_but_three_in_a_row_are_a_block(serve, crawler):
    assert crawler(serve(SHOP | {"/c/lamps": Reply(status=403)}).url).status == "finished"
    paths = [f"/c/{letter}" for letter in "abcdef"]
    server = serve({"/": home_page(*paths)} | dict.fromkeys(paths, Reply(status=403)))
    assert (crawler(server.url).status, server.targets[2:]) == ("blocked", paths[:3])


@pytest.mark.parametrize(
    ("validator", "condition"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
def test_a_304_confirms_the_offers_and_the_links_of_its_page(serve, crawler, validator, condition):
    stamp, sent = "Wed, 01 Jan 2025 00:00:00 GMT", []

    def shop(asked):
        if asked.path in SHOP:
            sent.append(304 if asked.headers[condition] == stamp else 200)
            return Reply(SHOP[asked.path] if sent[-1] == 200 else "", sent[-1], {validator: stamp})
        return None

    server = serve(shop)
    crawler(server.url)
    report = crawler(server.url)
    assert sent == [200] * 3 + [304] * 3
    assert (report.offers, report.changed, report.gone) == (8, 0, 0)
    assert all(offer["last_seen"] > offer["first_seen"] for offer in crawler.export())


def test_the_proxy_of_the_environment_is_used(serve, crawler, monkeypatch):
    shop, proxy = serve({}), serve(SHOP)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", proxy.url)
    assert crawler(shop.url).offers == 8
    assert (shop.log, proxy.targets[0]) == ([], f"{shop.url}/robots.txt")
