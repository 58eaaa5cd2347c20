from decimal import Decimal

import webominer
from tests.support.crawling import Crawler


def test_every_listing_of_the_three_shops_is_stored_at_its_price(shops, crawler):
    result = crawler.command(*(shop.url for shop in shops), "--delay", 0)
    assert (result.code, result.out) == (0, "")
    stored = {offer["url"]: (offer["name"], offer["price"], offer["currency"]) for offer in crawler.export()}
    assert stored == {
        shop.item_url(listing): (listing.name, str(listing.price), shop.currency)
        for shop in shops
        for listing in shop.listings.values()
    }
    assert "3 lists, 26 offers; 26 new, 0 changed, 0 gone." in result.err


def test_one_changed_price_makes_exactly_one_new_interval(shops, db, run):
    crawler, shop = Crawler(db, run), shops[0]
    crawler(shop.url)
    before = crawler.export("history")
    old = shop.listings["S17D310"]
    shop.update("S17D310", price=Decimal("119.99"))

    report = crawler(shop.url)

    after = crawler.export("history")
    assert (report.new, report.changed, report.gone) == (0, 1, 0)
    assert len(after) == len(before) + 1
    ended, current = (row for row in after if row["name"] == old.name)
    assert (ended["price"], current["price"]) == (str(old.price), "119.99")
    assert (ended["valid_to"], current["valid_to"]) == (current["valid_from"], None)


def test_a_shop_that_is_down_spoils_neither_the_others_nor_its_own_offers(shops, crawler):
    webominer.crawl(shops[0].url, db=crawler.db, delay=0)
    before = crawler.export("history")
    shops[0].down = True
    result = crawler.command(shops[0].url, shops[1].url, "--delay", 0)
    assert result.code == 3
    assert "keep out" in result.err
    assert [row for row in crawler.export("history") if row["shop"] in shops[0].url] == before
