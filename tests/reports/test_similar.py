from datetime import timedelta

from tests.support.comparing import sqlite_only
from tests.support.stocking import item
from webominer.api import baskets
from webominer.api.loading import load_prices
from webominer.api.products import similar_products
from webominer.api.runs import undo_runs
from webominer.model import Capture, Page
from webominer.model.times import now
from webominer.warehouse.runs.lifecycle import begin_run, finish_run
from webominer.warehouse.runs.pages import store_page
from webominer.warehouse.shops import ensure_shop

GOODS = ("Hiking Tent", "Sleeping Mat", "Gas Stove", "Head Torch", "Steel Kettle", "Gift Card")


def alternatives(warehouse, words, *products):
    load_prices(warehouse, "shop.example", "test", {now(): products})
    return similar_products(warehouse, words).alternatives


def crawl_shelves(warehouse, shop, shelves, at=None):
    """Read each item's page. `shelves` gives the names that a page recommends."""
    at = at or now()
    goods = {name: item(name, 10, url=f"https://{shop}/{name.replace(' ', '-')}") for name in GOODS}
    with warehouse.write() as connection:
        run = begin_run(connection, ensure_shop(connection, shop), "crawl", at)
        for name, own in goods.items():
            related = tuple(goods[other] for other in shelves.get(name, ()))
            store_page(
                connection, run, Capture(own.url, at), Page(kind="product", products=(own,), related_products=related)
            )
        return finish_run(connection, run, at=at)


def chosen_with(warehouse, words):
    return [each.name for each in similar_products(warehouse, words).often_chosen_with]


def test_alternatives_are_of_one_kind_and_size_in_stock_and_the_cheapest_first(warehouse):
    found = alternatives(
        warehouse,
        "Acme A27",
        item('Acme A27 27" Monitor', 200, availability="OutOfStock"),
        item("Borel B270 27-inch Monitor", 240),
        item('Corvid C7 27" Monitor', 180),
        item('Dunlin D7 27" Monitor', 150, availability="OutOfStock"),
        item('Egret E24 24" Monitor', 99),
        item('Finch F1 27" Monitor Arm', 30),
    )

    assert [each.name[:5] for each in found] == ["Corvi", "Borel"]
    assert found[0].reasons == ("same kind: monitor", "same size: 27 inch", "$20.00 cheaper")


@sqlite_only
def test_what_is_sold_by_weight_goes_by_its_unit_price(warehouse):
    found = alternatives(
        warehouse,
        "Acme",
        item("Acme Coffee 500 g", 10),
        item("Borel Coffee 250 g", 6),
        item("Corvid Coffee 1 kg", 16),
        item("Dunlin Coffee 10 kg", 90),
    )

    assert [(each.name, each.reasons[-1]) for each in found] == [
        ("Corvid Coffee 1 kg", "$4.00 cheaper per kg"),
        ("Borel Coffee 250 g", "$4.00 dearer per kg"),
    ]


def test_shelves_are_pooled_across_shops_and_one_that_is_everywhere_says_nothing(warehouse):
    everywhere = {name: ["Gift Card"] for name in GOODS}
    crawl_shelves(warehouse, "one.example", everywhere | {"Hiking Tent": ["Gift Card", "Gas Stove", "Sleeping Mat"]})
    crawl_shelves(warehouse, "two.example", everywhere | {"Sleeping Mat": ["Gift Card", "Hiking Tent"]})

    found = similar_products(warehouse, "tent").often_chosen_with

    assert [each.name for each in found] == ["Sleeping Mat", "Gas Stove"]
    assert found[0].reasons == ("recommended together by one.example, two.example",)
    assert chosen_with(warehouse, "kettle") == chosen_with(warehouse, "gift card") == []


@sqlite_only
def test_a_lone_shelf_is_too_little_evidence_and_a_short_list_is_enough(warehouse):
    crawl_shelves(warehouse, "one.example", {"Hiking Tent": ["Gas Stove"]})
    assert chosen_with(warehouse, "tent") == []

    baskets.put_on_list(warehouse, "camping", ["tent", "torch"])
    assert chosen_with(warehouse, "tent") == ["Head Torch"]


@sqlite_only
def test_the_newest_shelf_stands_until_its_run_is_undone(warehouse):
    others = {"Gas Stove": ["Steel Kettle"], "Head Torch": ["Gift Card"]}
    newest = crawl_shelves(warehouse, "one.example", others | {"Hiking Tent": ["Sleeping Mat"]})
    crawl_shelves(warehouse, "one.example", others | {"Hiking Tent": ["Gas Stove"]}, now() - timedelta(days=1))
    assert chosen_with(warehouse, "tent") == ["Sleeping Mat"]

    list(undo_runs(warehouse, [newest.id]))
    assert chosen_with(warehouse, "tent") == []
