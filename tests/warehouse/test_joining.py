"""An item that moves to another address keeps its one offer, and another item at its address does not get it."""

from dataclasses import replace

import pytest

from tests.support.stocking import crawl, day, item, item_page, list_page, news, on_sale, stored_history, stored_offers
from webominer import open_warehouse

OLD, NEW = "https://shop.example/iris-lamp", "https://shop.example/p/2/iris"
DESK = item("Desk", 150)


def lamp(url, price=40, name="Acme Iris Lamp", **fields):
    return item(name, price, url=url, **fields)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (lamp(OLD), lamp(NEW)),
        (lamp(OLD, image="/iris.jpg"), lamp(NEW, name="Acme Iris Desk Lamp", image="/iris.jpg")),
        (lamp(OLD, gtin="4006381333931"), lamp(NEW, name="Iris light", gtin="04006381333931")),
    ],
)
def test_a_renamed_address_is_no_change(store, before, after):
    crawl(store, day(0), list_page(before, DESK))
    run = crawl(store, day(1), list_page(after, DESK))

    assert (news(store, day(0)), run.new, run.gone) == ([], 0, 0)
    assert [(offer.id, offer.url) for offer in stored_offers(store)] == [(1, NEW), (2, DESK.url)]


def test_an_item_that_moves_with_its_category_brings_its_new_price_as_a_change(warehouse):
    crawl(warehouse, day(0), list_page(lamp(OLD, image="/iris.jpg"), path="/lamps"))
    crawl(warehouse, day(1), list_page(lamp(NEW, 35, image="/iris.jpg"), path="/lights"), outcome="limited")
    crawl(warehouse, day(2), list_page(lamp(NEW, 35, image="/iris.jpg"), path="/lights"))

    assert stored_history(warehouse, "Acme Iris Lamp") == [(40, day(0), day(1)), (35, day(1), None)]


@pytest.mark.parametrize(
    "other",
    [lamp(NEW, image="/blue.jpg"), lamp(NEW, 9, "Acme Spare Bulb", image="/iris.jpg"), lamp(NEW, sku="B")],
)
def test_a_replacement_is_new(store, other):
    crawl(store, day(0), list_page(lamp(OLD, image="/iris.jpg", sku="A"), DESK))
    crawl(store, day(1), list_page(other, DESK))

    assert [kind for kind, *_ in news(store, day(1))] == ["gone", "new"]


def test_a_redirect_joins_the_offers_of_both_addresses(store):
    crawl(store, day(0), list_page(lamp(OLD), DESK))
    crawl(store, day(1), list_page(lamp(NEW, 35), DESK), (item_page(lamp(NEW, 35)), {"asked_url": OLD}))

    assert (len(stored_offers(store)), news(store, day(0))) == (2, [("price_drop", "Acme Iris Lamp", 35)])


@pytest.mark.parametrize("still_listed", [False, True])
def test_the_code_on_its_page_finds_a_renamed_item_but_not_one_that_is_still_on_sale(store, still_listed):
    renamed = lamp(NEW, 35, "Reading light")
    crawl(store, day(0), list_page(lamp(OLD)), item_page(lamp(OLD, sku="L-7")))
    crawl(store, day(1), list_page(renamed, *[lamp(OLD)] * still_listed), item_page(replace(renamed, sku="L-7")))

    assert news(store, day(0)) == [("new" if still_listed else "price_drop", "Reading light", 35)]


@pytest.mark.parametrize("stranger", [lamp(NEW, 4, "Acme Spare Bulb"), lamp(NEW, 55, "Acme Iris Lamp Pro")])
def test_a_redirect_to_another_product_does_not_give_the_offer_its_price(store, stranger):
    crawl(store, day(0), list_page(lamp(OLD)), (item_page(stranger), {"asked_url": OLD}))

    assert on_sale(store)["Acme Iris Lamp"] == 40


def test_a_tracked_address_that_is_used_for_another_item_starts_another_offer(store):
    crawl(store, day(0), item_page(lamp(OLD)))
    crawl(store, day(1), item_page(lamp(OLD, 12, "Acme Garden Hose")), gone=[1])

    assert news(store, day(1)) == [("gone", "Acme Iris Lamp", 40), ("new", "Acme Garden Hose", 12)]


def test_links_that_name_one_canonical_address_are_one_offer_unless_their_prices_differ(store):
    red, twin, blue = (lamp(f"{OLD}?c={colour}", price) for colour, price in (("1", 40), ("2", 40), ("3", 45)))
    pages = [item_page(lamp(OLD, card.price), url=card.url) for card in (red, twin, blue)]
    for number in range(2):
        crawl(store, day(number), *(list_page(card, path=f"/{card.url[-1]}") for card in (red, twin, blue)), *pages)

    assert ([offer.price for offer in stored_offers(store)], news(store, day(0))) == ([40, 45], [])


def test_a_merge_joins_the_histories_of_offers_that_followed_each_other_and_a_split_parts_them(db, warehouse):
    renamed = lamp(NEW, 30, "Reading light")
    crawl(warehouse, day(0), list_page(lamp(OLD), DESK))
    crawl(warehouse, day(1), list_page(renamed, DESK))
    with open_warehouse(db) as user:
        user.merge("iris", "reading")
        crawl(warehouse, day(2), list_page(renamed, DESK))
        assert stored_history(warehouse, "Reading light") == [(40, day(0), day(1)), (30, day(1), None)]
        assert (on_sale(warehouse), news(warehouse, day(0))) == ({"Reading light": 30, "Desk": 150}, [])

        user.split(1)
    crawl(warehouse, day(3), list_page(renamed, DESK))

    assert stored_history(warehouse, "Acme Iris Lamp") == [(40, day(0), day(1))]
    assert stored_history(warehouse, "Reading light") == [(30, day(1), None)]
    assert [(offer.id, offer.product_id) for offer in stored_offers(warehouse)] == [(1, 1), (2, 2), (3, 3)]


def test_a_merge_leaves_offers_that_were_sold_side_by_side(store, sqlite_db):
    crawl(store, day(0), list_page(lamp(OLD)), list_page(DESK, path="/desks"))
    with open_warehouse(sqlite_db) as user:
        user.merge("iris", "desk")

    assert on_sale(store) == {"Acme Iris Lamp": 40, "Desk": 150}
