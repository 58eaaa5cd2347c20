"""Our own corrections are no changes at the shop."""

import json
from dataclasses import replace
from decimal import Decimal

import pytest

from tests.support.crawling import card, goods, html_page
from tests.support.stocking import crawl, day, item, list_page, news, on_sale, stored_history, stored_offers
from webominer.model import Capture
from webominer.warehouse.runs.lifecycle import begin_run
from webominer.warehouse.runs.pages import store_page
from webominer.warehouse.shops import ensure_shop

DESK = item("Desk", 150)


def prices(store, name="Lamp"):
    return [price for price, *_ in stored_history(store, name)]


def test_the_same_bytes_read_otherwise_correct_the_history(warehouse):
    crawl(warehouse, day(0), (list_page(item("Lamp", 15), DESK), {"digest": "a"}))
    crawl(warehouse, day(1), (list_page(item("Lamp", 16), DESK), {"digest": "b"}))
    run = crawl(warehouse, day(2), (list_page(item("Lamp", 20), DESK), {"digest": "b"}))

    assert (stored_history(warehouse, "Lamp"), news(warehouse, day(0))) == ([(20, day(1), None)], [])
    assert (run.changed, run.held) == (0, 0)


def test_what_was_read_rightly_before_the_misreading_stays(store):
    for number, price in enumerate([22, 20, 12, 12]):
        crawl(store, day(number), list_page(item("Lamp", price), DESK))
    cheaper = item("Desk", 140)
    crawl(store, day(4), (list_page(item("Lamp", 20), cheaper), {"misread": [item("Lamp", 12), cheaper]}))

    assert (prices(store), news(store, day(2))) == ([22, 20], [("price_drop", "Desk", 140)])


@pytest.mark.parametrize(
    ("wrong", "right"), [(item("Lamp", 20), item("Lamp", 15, regular_price=20)), (item("Lamp", 19), item("Lamp", 15))]
)
def test_a_misreading_that_began_today_and_is_mended_at_once_leaves_the_past_and_the_drop(store, wrong, right):
    crawl(store, day(0), (list_page(item("Lamp", 20)), {"digest": "a"}))
    with store.write() as connection:
        run = begin_run(connection, ensure_shop(connection, "shop.example"), "crawl", day(1))
        for reading in (wrong, right):
            store_page(connection, run, Capture(list_page().url, day(1), "b"), list_page(reading))

    assert (prices(store), news(store, day(0))) == ([20, 15], [("price_drop", "Lamp", 15)])


def test_a_mistaken_correction_is_undone_by_the_next(store):
    crawl(store, day(0), list_page(item("Lamp", 20)))
    crawl(store, day(1), (list_page(item("Lamp", 5)), {"misread": [item("Lamp", 20)]}))
    crawl(store, day(2), (list_page(item("Lamp", 20)), {"misread": [item("Lamp", 5)]}))

    assert (stored_history(store, "Lamp"), news(store, day(0))) == ([(20, day(0), None)], [])


@pytest.mark.parametrize("linked", [True, False])
@pytest.mark.parametrize("same_bytes", [True, False])
def test_corrected_names_keep_their_offers(store, linked, same_bytes):
    right = [item(name, price) for name, price in (("Lamp", 20), ("Desk", 150))]
    right = right if linked else [replace(card, url=None) for card in right]
    wrong = [replace(card, name=name, price=card.price - 1) for card, name in zip(right, ("Acme", "Oak"), strict=True)]
    crawl(store, day(0), (list_page(*wrong), {"digest": "a"}))
    crawl(store, day(1), (list_page(*right), {"digest": "a"} if same_bytes else {"misread": wrong}))

    assert [(offer.id, offer.name, offer.price) for offer in stored_offers(store)] == [
        (1, "Lamp", 20),
        (2, "Desk", 150),
    ]
    assert news(store, day(0)) == []


def test_cards_that_a_correction_adds_or_drops_are_neither_new_nor_gone(store):
    crawl(store, day(0), (list_page(DESK, item("Free delivery over", 50)), {"digest": "a"}))
    run = crawl(store, day(1), (list_page(DESK, item("Lamp", 20)), {"digest": "a"}))

    assert (on_sale(store), news(store, day(0)), run.new, run.gone) == ({"Desk": 150, "Lamp": 20}, [], 0, 0)


def test_a_users_correction_is_no_change_though_the_page_has_changed_too(serve, crawler, run):
    def page(prices):
        cards = (
            card(name, price).replace("</li>", f'<p class="trade">${Decimal(price) + 5}</p></li>')
            for name, price in prices.items()
        )
        return html_page("Lamps", f"<ul>{''.join(cards)}</ul>")

    prices = goods("lamp", 5)
    server = serve(pages := {"/": page(prices)})
    crawler(server.url)
    assert crawler.prices() == prices
    assert run("wrapper", "override", server.host, "price", ".trade", "--db", crawler.db).code == 0
    pages["/"] = page(prices | goods("desk", 1))
    crawler(server.url)

    assert {row["price"] for row in crawler.export("history")} == {str(Decimal(p) + 5) for p in prices.values()}
    changes = json.loads(run("changes", "--format", "json", "--db", crawler.db).out)
    assert [(change["kind"], change["name"]) for change in changes] == [("new", "Walnut desk 1")]
