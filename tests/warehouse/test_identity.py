from datetime import timedelta

import pytest

from tests.support.stocking import day, item, stored_history, stored_offers, visit
from webominer.model import Capture, Page
from webominer.values.links import clean_link
from webominer.warehouse.runs.lifecycle import begin_run, finish_run
from webominer.warehouse.runs.pages import store_page
from webominer.warehouse.shops import ensure_shop

LINK = "https://shop.example/item?id=7"


@pytest.fixture
def warehouse(store):
    return store


def card(name="Phone X2 128 GB", price=300, **fields):
    return item(name, price, **{"url": LINK} | fields)


def pictured(path, price=300, **fields):
    return card(price=price, url=f"https://shop.example{path}", image="https://shop.example/x2.jpg", **fields)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (card(url="https://shop.example/dp/7/ref=sr_1_1"), card(url="https://shop.example/dp/7/ref=sr_1_9")),
        (pictured("/collections/all/products/x2"), pictured("/products/x2")),
        (pictured("/phones/x2.html"), pictured("/sale/x2.html", 250, regular_price=300)),
        (pictured("/x2?position=3"), pictured("/x2?position=4", 280)),
        (pictured("/index.php?path=20&product_id=7"), pictured("/index.php?path=25&product_id=7")),
        (pictured("/index.php?path=20&product_id=7"), pictured("/index.php?manufacturer_id=8&product_id=7")),
        (card("Kettle"), card("Wasserkocher")),
        (card("Acme Iris Lamp"), card("Acme Iris Lamps, brass", 250)),
        (card("Acme Iris Table Lamp"), card("Acme Iris Ta...", 250)),
        (card("Iris Desk Lamp", image="/iris-80x80.jpg"), card("Iris Table Lamp", 250, image="/iris-600x600.jpg")),
        (card(), card(url="http://www.shop.example/item?utm_source=mail&id=7#reviews")),
        (card(), card("NEW! The Phone X2, 128 GB, dual SIM")),
        (card(), card(sku="P-7")),
        (card(sku="P-7"), card(sku="P-7", url="https://shop.example/phones/x2")),
        (card(sku="P-7", url=None), card("Phone 12", sku="p-7", url=None)),
        (card(url=None), card()),
        (card(), card("phone x2  128 gb", url=None)),
        (card(price=None, currency=None), card()),
    ],
)
def test_one_offer(warehouse, first, second):
    visit(warehouse, day(0), first)
    visit(warehouse, day(1), second)

    assert len(stored_offers(warehouse)) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (card(), card(url="https://shop.example/item?id=8")),
        (pictured("/x2?variant=1"), pictured("/x2?variant=2")),
        (pictured("/p/7/x2"), pictured("/p/8/x2")),
        (pictured("/de/x2"), pictured("/at/x2")),
        (pictured("/phones/x2"), pictured("/outlet/x2", 220)),
        (pictured("/x2?ref=1", sku="A"), pictured("/x2?ref=2", sku="B")),
        (card(url="https://shop.example/men/shirt"), card(url="https://shop.example/women/shirt")),
        (card("Oak bench"), card("Brass lamp", 22)),
        (card("Acme Iris Lamp"), card("Acme Spare Bulb", 4)),
        (card("Acme Iris Lamp", image="/7.jpg"), card("Acme Garden Hose", 12, image="/7.jpg")),
        (card("Acme Iris Lamp", image="/iris.jpg"), card("Acme Nova Lamp", image="/nova.jpg")),
        (card("Iris Lamp", image="/iris.jpg"), card("Iris Lamp Shade", 9, image="/shade.jpg")),
        (card(url=None, brand="Fono"), card(url=None, brand="Telo")),
        (card(), card(currency="CAD")),
        (card(), card("Phone X2 256 GB")),
        (card(), card("Phone X2 128 GB, renewed", condition="refurbished")),
        (card(url=None, sku="A"), card(url=None, sku="B")),
        (card(url=None, gtin="4006381333931"), card(url=None, gtin="4006381333948")),
        (card(url="https://shop.example/#/item/1"), card(url="https://shop.example/#/item/2")),
    ],
)
def test_two_offers(warehouse, first, second):
    visit(warehouse, day(0), first)
    visit(warehouse, day(1), second, outcome="limited")  # a finished crawl would also look for items that have moved

    assert len(stored_offers(warehouse)) == 2


@pytest.mark.parametrize("difference", [{"condition": "refurbished"}, {"seller": "Phone Barn"}, {}])
def test_cards_that_share_a_link_keep_their_own_histories(warehouse, difference):
    visit(warehouse, day(0), card(price=300), card(price=220, **difference))
    visit(warehouse, day(1), card(price=210, **difference), card(price=290))

    assert [offer.price for offer in stored_offers(warehouse)] == [290, 210]


def crawl_pages(warehouse, start, *cards, pause=timedelta(minutes=1), kind="product_list", run_kind="crawl"):
    """One crawl, with each card on a page of its own."""
    with warehouse.write() as connection:
        run = begin_run(connection, ensure_shop(connection, "shop.example"), run_kind, start)
        for number, shown in enumerate(cards):
            url = f"https://shop.example/all?page={number}"
            page = Page(url=url, kind=kind, products=(shown,))
            store_page(connection, run, Capture(url, start + number * pause), page)
        return finish_run(connection, run)


@pytest.mark.parametrize(
    "cards",
    [
        (card(), card(price=220, condition="refurbished")),
        (card("Phone X2 white"), card("Phone X2 black", 220)),
        (card(url=None, image="a.jpg"), card(price=220, url=None, image="b.jpg")),
    ],
)
def test_cards_on_two_pages_of_one_crawl_are_told_apart_too(warehouse, cards):
    changes = [crawl_pages(warehouse, day(n), *cards).changed for n in range(2)]

    assert ([offer.price for offer in stored_offers(warehouse)], changes) == ([300, 220], [0, 0])


@pytest.mark.parametrize("kind", ["product", "product_list"])
def test_pages_of_several_items_that_are_loaded_under_one_address_stay_apart(warehouse, kind):
    for n in range(2):
        crawl_pages(warehouse, day(n), card("Oak bench", 60 + n), card("Oak tray", 20), kind=kind, run_kind="load")

    assert [(offer.name, offer.price) for offer in stored_offers(warehouse)] == [("Oak bench", 61), ("Oak tray", 20)]


def test_pages_that_disagree_on_one_offer_are_no_price_change(warehouse):
    changes = [crawl_pages(warehouse, day(n), card(price=310), card(price=310), card()).changed for n in range(2)]

    assert ([price for price, *_ in stored_history(warehouse, card().name)], changes) == ([300], [0, 0])


def test_a_crawl_that_is_resumed_a_day_later_sees_a_real_change(warehouse):
    crawl_pages(warehouse, day(0), card(price=310), card(), pause=timedelta(days=1))

    assert [price for price, *_ in stored_history(warehouse, card().name)] == [310, 300]


def test_cards_that_all_share_one_link_go_by_their_names(warehouse):
    names = [f"Tea {letter}" for letter in "ABCDEFGHIJKL"]
    visit(warehouse, day(0), *(card(name, 5) for name in names))
    visit(warehouse, day(1), *(card(name, 5) for name in ["Tea Z", *reversed(names)]))

    assert [offer.name for offer in stored_offers(warehouse)] == [*names, "Tea Z"]


def test_a_card_shown_twice_is_one_offer(warehouse):
    visit(warehouse, day(0), card(url=LINK + "&gclid=1", sponsored=True), card())

    assert [offer.url for offer in stored_offers(warehouse)] == [LINK]


def test_a_detail_page_enriches_the_offer_and_the_list_does_not_undo_it(warehouse):
    listed = card(sku="7")
    visit(warehouse, day(0), listed)
    detail = card("X2 smartphone, 6.1 inches", sku="PX2-128", gtin="4006381333931")
    visit(warehouse, day(1), detail, kind="product", path="/item?id=7")
    visit(warehouse, day(2), listed)

    [offer] = stored_offers(warehouse)
    assert (offer.name, offer.sku, offer.gtin, offer.detailed_at) == (listed.name, "PX2-128", detail.gtin, day(1))


def test_an_older_page_fills_gaps_but_renames_nothing(warehouse):
    visit(warehouse, day(5), card("Phone X2"))
    visit(warehouse, day(0), card("Phone X2 (new!)", brand="Fono"))

    assert [(offer.name, offer.brand) for offer in stored_offers(warehouse)] == [("Phone X2", "Fono")]


def test_only_tracking_leaves_a_link():
    assert (
        clean_link("https://a.example/p;jsessionid=9F?sid=12&fbclid=x&c=a%20b") == "https://a.example/p?sid=12&c=a%20b"
    )
