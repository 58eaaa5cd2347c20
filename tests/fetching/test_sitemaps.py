import gzip

import pytest

from tests.support.crawling import goods, home_page, list_page
from tests.support.server import Reply
from webominer import Site
from webominer.fetching.sitemaps import read_sitemap

LAMPS, CHAIRS = goods("lamp"), goods("chair")


def listing(root, *urls):
    return f"<{root}>" + "".join(f"<url><loc>{url}</loc></url>" for url in urls) + f"</{root}>"


@pytest.fixture
def shop(serve):
    """A shop whose lamps no link leads to."""
    return serve({"/": home_page(), "/c/lamps": list_page(LAMPS)})


def about_sitemaps(report):
    return " ".join(warning for warning in report.warnings if "itemap" in warning)


@pytest.mark.parametrize(
    "body",
    [
        b"<urlset><url><loc> https://a.example/?a=1&amp;region=2 </loc><image:loc>https://a.example/i</image:loc>",
        b"\xef\xbb\xbf<s:urlset><s:loc><![CDATA[https://a.example/?a=1&region=2]]></s:loc>",
        gzip.compress(b"https://a.example/?a=1&region=2\r\n", mtime=0),
        b'<?xml version="1.0"?><rss version="2.0"><channel><item><link>https://a.example/?a=1&amp;region=2</link>',
        b"<feed><link href='https://a.example/f' rel='self'/><entry><link href='https://a.example/?a=1&amp;region=2'/>",
    ],
    ids=["xml", "prefixed", "gzipped text", "rss", "atom"],
)
def test_a_sitemap_is_read_in_each_of_its_forms(body):
    assert read_sitemap(body).addresses == ("https://a.example/?a=1&region=2",)


def test_a_sitemap_may_be_larger_than_a_page(shop, crawler):
    body = gzip.compress(b" " * 21_000_000 + listing("urlset", f"{shop.url}/c/lamps").encode(), 1)
    shop.pages["/sitemap.xml"] = Reply(body, headers={"Content-Encoding": "gzip"})
    crawler(shop.url)
    assert crawler.prices() == LAMPS


def test_robots_txt_may_name_a_sitemap_on_another_host(serve, crawler):
    pages = {
        "/robots.txt": "Sitemap: http://files.example/index.xml",
        "/": home_page(),
        "/c/lamps": list_page(LAMPS),
        "http://files.example/index.xml": listing("sitemapindex", "http://files.example/1.xml"),
        "http://files.example/1.xml": listing("urlset", "http://shop.example/c/lamps", "http://files.example/c/lamps"),
    }
    proxy = serve(pages)
    report = crawler(Site(start="http://shop.example/", proxy=proxy.url))
    assert (crawler.prices(), "http://files.example/c/lamps" in proxy.targets) == (LAMPS, False)
    assert "addresses on other hosts (1)" in about_sitemaps(report)


def test_the_sixtieth_sitemap_is_read_and_those_past_the_limit_are_counted(shop, crawler, monkeypatch):
    monkeypatch.setattr("webominer.crawler.frontier.MAX_SITEMAPS", 61)
    shop.pages |= {f"/{n}.xml": listing("urlset") for n in range(63)}
    shop.pages["/sitemap.xml"] = listing("sitemapindex", *(f"{shop.url}/{n}.xml" for n in range(63)))
    shop.pages["/59.xml"] = listing("urlset", f"{shop.url}/c/lamps")
    report = crawler(shop.url)
    assert (crawler.prices(), about_sitemaps(report).endswith(": 3.")) == (LAMPS, True)


@pytest.mark.parametrize(
    ("linked", "others", "is_read"), [(False, [], True), (True, [], True), (False, ["a"], True), (True, ["a"], False)]
)
def test_an_editorial_name_counts_only_where_the_goods_are_elsewhere(shop, crawler, linked, others, is_read):
    shop.pages |= {"/": home_page("/c/chairs"), "/c/chairs": list_page(CHAIRS)} if linked else {}
    names = [*others, "sitemap-articles"]
    shop.pages["/sitemap.xml"] = listing("sitemapindex", *(f"{shop.url}/{name}.xml" for name in names))
    shop.pages |= {"/a.xml": listing("urlset"), "/sitemap-articles.xml": listing("urlset", f"{shop.url}/c/lamps")}
    report = crawler(shop.url)
    assert (LAMPS.keys() <= crawler.prices().keys()) == is_read
    assert ("sitemap-articles.xml" in about_sitemaps(report)) != is_read


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (None, "404"),
        (home_page(), "is not a sitemap"),
        (gzip.compress(b"<urlset>", mtime=0)[:-9], "gzip"),
        ("http://a.example/\n" * 50_001, "past 50,000 addresses"),
    ],
    ids=["absent", "page", "damaged", "long"],
)
def test_what_is_skipped_is_reported(shop, crawler, answer, complaint):
    shop.pages |= {"/robots.txt": "Sitemap: /map.xml", "/map.xml": answer}
    assert complaint in about_sitemaps(crawler(shop.url))


@pytest.mark.parametrize("answer", [None, home_page()], ids=["absent", "page"])
def test_a_wrong_guess_is_not_reported(shop, crawler, answer):
    shop.pages["/sitemap.xml"] = answer
    assert about_sitemaps(crawler(shop.url)) == ""
