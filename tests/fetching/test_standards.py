"""HTTP, compression, robots.txt and proxies, against what their standards say."""

import gzip
import zlib
from urllib.parse import urlsplit

import brotli
import pytest

from tests.support.compression import CODINGS
from tests.support.crawling import goods, list_page
from tests.support.fetching import fetch
from tests.support.server import Reply, redirect
from webominer import Site
from webominer.fetching.compression import CodingError, decoded
from webominer.fetching.hosts import host_of
from webominer.fetching.messages import FetchError, Request, Response
from webominer.fetching.robots import Robots
from webominer.values.domains import same_domain

LAMPS = goods("lamp")
PAGE = list_page(LAMPS).encode()


def get(server, target="/"):
    return fetch(Request(server.url + target), [server.url])


def raw(head, body=b""):
    return lambda _: lambda socket: socket.sendall(head + b"Content-Length: %d\r\n\r\n" % len(body) + body)


@pytest.mark.parametrize(("coding", "compress"), CODINGS)
def test_a_compressed_body_is_whole_or_refused(coding, compress):
    packed = compress(PAGE)
    assert decoded(packed, coding, len(PAGE)) == PAGE
    assert 1000 < len(decoded(compress(bytes(10**7)), coding, 1000)) < 10**5
    for kept in range(1, len(packed)):
        with pytest.raises(CodingError):
            decoded(packed[:kept], coding, len(PAGE))


def test_several_members_and_several_codings_are_read():
    assert decoded(gzip.compress(b"15") + gzip.compress(b"14.99") + b"\n", "GZIP", 99) == b"1514.99"
    assert decoded(brotli.compress(zlib.compress(PAGE)), "deflate, br", 10**6) == PAGE


@pytest.mark.parametrize(("coding", "compress"), CODINGS)
def test_a_compressed_body_that_breaks_off_is_fetched_again(serve, coding, compress):
    bodies = [compress(PAGE), compress(PAGE)[:-20]]
    server = serve({"/": lambda _: Reply(bodies.pop(), headers={"Content-Encoding": coding})})
    assert (get(server).body, bodies) == (PAGE, [])


def test_a_page_that_always_breaks_off_stores_nothing(serve, crawler):
    report = crawler(serve({"/": Reply(gzip.compress(PAGE)[:-20], headers={"Content-Encoding": "gzip"})}).url)
    assert (report.status, report.errors, crawler.prices()) == ("failed", {"broken response": 1}, {})


@pytest.mark.parametrize(
    ("target", "sent"),
    [
        ("/a%2Cb%2Fc%7E?x=1%2C2%3A3&y=a+b%2Bc&z[]=%c3%a4", None),
        ("/a,b;c=d?x=1,2", None),
        ("/grün weiß/100%?q=ä ö#top", "/gr%C3%BCn%20wei%C3%9F/100%25?q=%C3%A4%20%C3%B6"),
        ("/a/../b%2C/./c", "/b%2C/c"),
    ],
)
def test_an_address_is_sent_as_it_is_spelled(serve, target, sent):
    server = serve({})
    get(server, target)
    assert server.targets[-1] == (sent or target)


@pytest.mark.parametrize(("location", "sent"), [(b"/gr\xfcn", "/gr%FCn"), ("/grün".encode(), "/gr%C3%BCn")])
def test_a_redirect_asks_for_the_bytes_that_the_server_wrote(serve, location, sent):
    server = serve({"/": raw(b"HTTP/1.1 302 Found\r\nLocation: %s\r\n" % location), sent: "there"})
    assert get(server).body == b"there"


def test_many_cookies_are_taken_and_too_many_headers_are_named(serve):
    def with_cookies(count):
        return raw(b"HTTP/1.1 200 OK\r\n" + b"".join(b"Set-Cookie: c%d=1\r\n" % n for n in range(count)), b"page")

    server = serve({"/": with_cookies(130), "/more": with_cookies(1100)})
    assert get(server).body == b"page"
    with pytest.raises(FetchError, match="over 1,000 headers"):
        get(server, "/more")


@pytest.mark.parametrize(
    ("agent", "is_ours"),
    [("WebOMiner/0.1.0", True), ("webominer (crawler)", True), ("*", True), ("Web", False), ("WebOMiner-X", False)],
)
def test_a_robots_group_is_ours_by_its_whole_product_token(serve, agent, is_ours):
    server = serve({"/robots.txt": f"User-agent: other\rUser-Agent : {agent} # us?\rDisallow: /", "/": "page"})
    if is_ours:
        with pytest.raises(FetchError, match="forbids"):
            get(server)
    else:
        assert get(server).body == b"page"


def test_our_robots_groups_are_joined_and_outrank_everyones():
    text = "User-agent: *\nDisallow: /a\nUser-agent: WebOMiner/1\nDisallow: /b\nUser-agent: WebOMiner\nDisallow: /c"
    robots = Robots("https://shop.example/", text)
    assert [robots.allows(f"https://shop.example/{path}") for path in "abc"] == [True, False, False]


def test_the_size_limit_of_robots_txt_cuts_no_rule():
    start, end = b"User-agent: *\nDisallow: /cart\n", b"\nDisallow: /"
    body = start + b"#" * (512 * 1024 - len(start + end)) + end + b"private\n"
    robots = Robots.of(Response("https://shop.example/robots.txt", 200, {}, body))
    assert [robots.allows(f"https://shop.example/{path}") for path in ("lamps", "cart")] == [True, False]


def test_robots_txt_comes_from_the_host_that_is_crawled(serve, monkeypatch):
    proxy = serve({})
    monkeypatch.setenv("http_proxy", proxy.url)
    fetch(Request("http://straße.example/"), ["http://straße.example/"])
    assert {urlsplit(target).netloc for target in proxy.targets} == {"xn--strae-oqa.example"}
    assert host_of("http://straße.example/") != host_of("http://strasse.example/")


@pytest.mark.parametrize(("scheme", "complaint"), [("socks5h", "SOCKS"), ("ftp", "malformed")])
def test_a_proxy_that_does_not_speak_http_is_refused(serve, monkeypatch, scheme, complaint):
    shop, proxy = serve({}), serve({})
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", f"{scheme}://me:secret@{proxy.host}")
    with pytest.raises(FetchError, match=complaint) as refusal:
        get(shop)
    assert ("secret" in str(refusal.value), proxy.log, shop.log) == (False, [], [])


@pytest.mark.parametrize(("exempt", "is_direct"), [("a.example, 127.0.0.0/8", True), ("10.0.0.0/8", False)])
def test_no_proxy_takes_ranges(serve, monkeypatch, exempt, is_direct):
    shop, proxy = serve({"/": "direct"}), serve({"/": "by proxy"})
    monkeypatch.setenv("no_proxy", exempt)
    monkeypatch.setenv("http_proxy", proxy.url)
    assert (get(shop).body == b"direct") == is_direct


def test_each_shop_has_its_own_proxy(serve, crawler, monkeypatch, tmp_path):
    first, second = serve({}), serve({"/": list_page(goods("desk"))})
    own, general = serve({"/": redirect("/lamps"), "/lamps": PAGE}), serve({})
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", general.url)
    monkeypatch.setenv("PROXY_PASSWORD", "p@ss/word")
    (tmp_path / "shops.toml").write_text(
        f'delay = 0\n[[shop]]\nstart = "{first.url}"\nproxy = "http://me:${{PROXY_PASSWORD}}@{own.host}"\n'
        f'[[shop]]\nstart = "{second.url}"\nproxy = "none"'
    )
    assert crawler.command().code == 0
    assert (crawler.prices(), first.log, general.log) == (LAMPS | goods("desk"), [], [])
    assert {asked.headers["Proxy-Authorization"] for asked in own.log} == {"Basic bWU6cEBzcy93b3Jk"}


def test_a_shops_proxy_that_cannot_be_used_is_not_gone_round(serve, crawler):
    shop = serve({"/": PAGE})
    report = crawler(Site(start=shop.url, proxy="${NO_SUCH_PROXY}"))
    assert (report.status, "NO_SUCH_PROXY" in report.message, shop.log) == ("failed", True, [])


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ('proxy = "socks5://me:hunter2@proxy.example"', "SOCKS"),
        ('proxy = "http://me:hunter2?x@proxy.example"', "percent-encoded"),
        ('urls = "https://me:hunter2?x@shop.example/"', "not a web address"),
        ("max_pages = " + "9" * 5000, "digits"),
        ("delay = " + "9" * 400, "delay"),
    ],
    ids=["socks", "proxy", "address", "digits", "overflow"],
)
def test_a_bad_setting_gets_one_sentence_without_its_password(serve, crawler, tmp_path, setting, complaint):
    (tmp_path / "shops.toml").write_text(f'[[shop]]\nstart = "{serve({}).url}"\n{setting}')
    result = crawler.command()
    assert (result.code, complaint in result.err, "hunter2" in result.err) == (2, True, False)


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("www.shop.co.uk", "api.shop.co.uk:8443", True),
        ("shop.example", "cdn.shop.example", True),
        ("shop.co.uk", "other.co.uk", False),
        ("one.myshopify.com", "two.myshopify.com", False),
        ("10.0.0.1", "127.0.0.1", False),
    ],
)
def test_domains_are_told_apart_by_their_public_suffix(first, second, is_same):
    assert same_domain(f"https://{first}/a", f"//{second}") == is_same
