"""A list page whose bytes were read before is not mined again, unless that could give anything else."""

from decimal import Decimal

import pytest

import webominer
from tests.support.crawling import card, differing_rows, goods, html_page
from tests.support.server import Reply
from webominer.api.wrappers import save_wrapper
from webominer.crawler import reading_cache
from webominer.crawler.reading_cache import ReadingCache
from webominer.document import parse
from webominer.warehouse import Warehouse
from webominer.wrappers.corrections import point_at

PAGES = 7


class Lamps:
    """Pages of twelve cards. Each has two amounts, of which the first is taken for its price."""

    def __init__(self):
        self.prices = goods("lamp", 12 * PAGES)

    def __call__(self, asked):
        page = int(asked.query.get("page", 1))
        return self.page(page) if asked.path == "/lamps" else None

    def page(self, number):
        cards = "".join(
            card(name, price)
            .replace("<p>", '<p class="a">')
            .replace("</li>", f'<p class="b">${self.other(name)}</p></li>')
            for name, price in list(self.prices.items())[12 * number - 12 : 12 * number]
        )
        pager = f'<nav><a rel="next" href="/lamps?page={number + 1}">Next</a></nav>' * (number < PAGES)
        return html_page("Lamps", f"<ul>{cards}</ul>{pager}", ("/lamps", "/about"))

    def other(self, name):
        return str(Decimal(self.prices[name]) + 9)


@pytest.fixture
def recalled(monkeypatch):
    addresses, recall = [], ReadingCache.recall

    def noting(self, connection, response):
        addresses.append(response.url)
        return recall(self, connection, response)

    monkeypatch.setattr(ReadingCache, "recall", noting)
    return addresses


@pytest.fixture
def shop(serve):
    lamps = Lamps()
    lamps.url = serve(lamps).url + "/lamps"
    return lamps


def test_the_warehouse_is_the_same_with_and_without_it(shop, tmp_path, recalled, monkeypatch):
    def four_days(db):
        for price in ("190.50", "190.50", "170.00", "190.50"):
            shop.prices["Oak lamp 60"] = price
            webominer.crawl(shop.url, db=db, delay=0)
        return db

    kept = four_days(tmp_path / "kept.db")
    assert len(recalled) >= 7
    monkeypatch.setattr(ReadingCache, "has", lambda *_: False)
    assert differing_rows(four_days(tmp_path / "mined.db"), kept) == []


def test_it_serves_on_either_database_and_for_a_304(serve, db, recalled):
    def validating(asked):
        if asked.headers.get("If-None-Match"):
            return Reply(status=304)
        return (page := lamps(asked)) and Reply(page, headers={"ETag": '"1"'})

    lamps = Lamps()
    url = serve(validating).url + "/lamps"
    _, second = (webominer.crawl(url, db=db, delay=0).sites[0] for _ in range(2))
    assert (second.offers, second.new, second.changed, second.gone) == (12 * PAGES, 0, 0, 0)
    assert f"{url}?page={PAGES}" in recalled


def test_another_miner_reads_every_page_again(shop, crawler, recalled, monkeypatch):
    crawler(shop.url)
    monkeypatch.setattr(reading_cache, "MINER_VERSION", "after an upgrade")
    crawler(shop.url)
    assert not recalled
    crawler(shop.url)
    assert recalled


def test_another_setting_has_every_page_read_again(shop, crawler):
    crawler(shop.url)
    crawler(shop.url, currency="CAD")
    assert {offer["currency"] for offer in crawler.export() if not offer["gone_at"]} == {"CAD"}


def test_a_correction_reaches_pages_that_have_not_changed(shop, crawler, recalled):
    crawler(shop.url)
    assert crawler.prices() == shop.prices
    document, text = parse(shop.page(1), shop.url), f"${shop.other('Walnut lamp 1')}"
    node = next(node for node in document.tree.texts if document.tree.value[node] == text)
    wrapper = point_at(webominer.learn(shop.page(1), url=shop.url), document, node, "price", text)
    with Warehouse.open(crawler.db) as warehouse:
        save_wrapper(warehouse, shop.url, wrapper)
    for _ in range(3):
        assert crawler(shop.url).changed == 0
        assert crawler.prices() == {name: shop.other(name) for name in shop.prices}
    assert recalled
