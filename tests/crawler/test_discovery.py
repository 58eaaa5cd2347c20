import json
from pathlib import Path

import pytest

from tests.support import lists
from tests.support.server import Reply, redirect

PARAGRAPH = "<p>We used it for a month at our desks, and measured its colours, its brightness and its speed. " * 3


def review_site():
    picks = "".join(
        f'<div><a href="https://store.invalid/{n}"><img src="/{n}.jpg" alt=""></a><h2><a href="https://store.invalid/{n}">'
        f"Samsung Monitor {n}</a></h2><b>${n}99.00</b>{PARAGRAPH * 4}</div>"
        for n in range(1, 6)
    )
    head = '<meta name="author" content="The editors"><script type="application/ld+json">{"@type": "Article"}</script>'
    return {
        "/": lists.page('<a href="/blog/best-monitors">The best monitors</a>', "Desk notes"),
        "/blog/best-monitors": head
        + lists.page(f"<p>We earn a commission on these links.{picks}", "The best monitors"),
    }


def discover(run, *arguments):
    result = run("discover", *arguments, "--delay", "0", "-f", "json")
    assert result.code == 0, result.err
    return json.loads(result.out)


def test_shops_are_told_from_other_sites_and_ranked_by_their_matches(run, serve, shops):
    reviews, lamps = serve(review_site()), serve({"/": lists.shop_page(lists.LAMPS)})
    closed = serve({"/robots.txt": Reply("User-agent: *\nDisallow: /"), "/": lists.shop_page(lists.LAMPS)})
    Path("sites.txt").write_text("\n".join(site.url for site in (reviews, closed, lamps, shops[0])))

    found = discover(run, "samsung monitors under $200", "--from", "sites.txt")

    assert [(row["url"].rstrip("/"), row["is_shop"]) for row in found] == [
        (site.url.rstrip("/"), is_shop)
        for site, is_shop in ((shops[0], True), (lamps, True), (reviews, False), (closed, None))
    ]
    assert [row["matches"] for row in found] == [4, 0, 0, 0]
    assert found[0]["pages"] == 8 and "Samsung" in found[0]["examples"][0]["name"]
    assert closed.targets == ["/robots.txt"] and "robots.txt" in found[3]["note"]
    assert not Path("webominer.db").exists()


def test_add_schedules_only_the_shops_that_match(run, serve):
    lamps, stools = (
        serve({"/": lists.shop_page(goods)}) for goods in (lists.LAMPS, {f"Oak stool {n}": "9.00" for n in "ABCD"})
    )
    Path("sites.txt").write_text(f"{lamps.url}\n{stools.url}")

    discover(run, "lamp", "--from", "sites.txt", "--add")
    assert [row["known"] for row in discover(run, "lamp", "--from", "sites.txt", "--add")] == [True, False]

    assert "4 offers" in run("crawl", "--due", "--delay", "0").err
    assert len(json.loads(run("shop", "list", "-f", "json").out)) == 1


def test_the_own_range_is_searched_for_by_its_codes_and_results_stay_out_of_private_networks(run, serve):
    rival, unnamed = (serve({"/": lists.shop_page(lists.LAMPS)}) for _ in range(2))
    results = [{"url": url} for url in (unnamed.url, "magnet:?xt=1", rival.url)]
    searxng = serve({"/search": Reply(json.dumps({"results": results}))})
    Path("mine.csv").write_text("name,price,currency,gtin\nBrass desk lamp,50,USD,4006381333931\nWool rug,80,USD,\n")
    Path("sites.txt").write_text(rival.url)
    run("load", "mine.csv", "--shop", "Mine")

    found = discover(run, "--own", "Mine", "--searxng", searxng.url, "--from", "sites.txt")

    assert [asked.query for asked in searxng.log] == [{"q": "4006381333931", "format": "json"}]
    assert [(row["is_shop"], row["matches"]) for row in found] == [(True, 1), (None, 0)]
    assert "private" in found[1]["note"] and not unnamed.log


@pytest.mark.parametrize(
    ("status", "cure"), [(403, "add json to search.formats"), (302, "name that address"), (200, "SearXNG")]
)
def test_a_search_server_that_gives_no_results_is_explained(run, serve, status, cure):
    other = serve({})
    searxng = serve({"/search": redirect(other.url) if status == 302 else Reply("<p>Hello", status)})

    result = run("discover", "lamps", "--searxng", searxng.url)

    assert (result.code, cure in result.err, other.log) == (1, True, [])


def test_an_archive_is_surveyed_without_fetching(run, serve):
    lamps = serve({"/": lists.shop_page(lists.LAMPS)})
    run("crawl", lamps.url, "--delay", "0", "--warc", "sites.warc.gz")
    lamps.log.clear()

    [row] = discover(run, "desk lamp", "--from", "sites.warc.gz")

    assert (row["is_shop"], row["products"], row["matches"], lamps.log) == (True, 4, 1, [])
