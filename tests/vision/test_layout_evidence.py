"""What only the layout shows reaches the miner."""

from decimal import Decimal

import pytest

from webominer.document import NONE, facts
from webominer.mining import mine
from webominer.sources.documents import read_document

STYLE = """
    body { display: flex; margin: 0 }
    .a { width: 250px } .b { flex: 1 } .b .c { height: 150px }
    .d { text-decoration: line-through } .e { display: none } .f { position: absolute; left: -9999px }
    .g { position: relative; display: inline-block }
    .g::after { content: ""; position: absolute; top: 50%; left: 0; right: 0; height: 1px; background: red }
"""


def cards(name, count, prices):
    card = '<div class=c><a href="/{0}{1}"><img src="/{0}{1}.jpg">{0} model {1}</a><p>' + prices + "</p></div>"
    return "".join(card.format(name, number) for number in range(1, count + 1))


@pytest.fixture(scope="module")
def document(chromium, tmp_path_factory):
    prices = "<span class=e>${1}1.00</span> <span>${1}5.00</span> <span class=d>${1}9.00</span>"
    notes = "<p><span class=f>$1.50</span> $2.50 <i class=g>$3.50</i><p><span class=f>Sold out</span>"
    side, centre = cards("Chair", 6, "${1}0.00") + notes, cards("Lamp", 5, prices)
    path = tmp_path_factory.mktemp("pages") / "shop.html"
    path.write_text(f"<!doctype html><style>{STYLE}</style><div class=a>{side}</div><div class=b>{centre}</div>")
    return read_document(str(path), url="https://shop.example/", render=True)


def test_a_price_that_only_a_stylesheet_strikes_or_hides_is_not_the_price(document):
    lamp = next(product for product in mine(document).products if product.name == "Lamp model 2")
    assert (lamp.price, lamp.regular_price) == (Decimal("25.00"), Decimal("29.00"))


def test_the_central_list_is_the_listing_though_the_side_column_has_more(document):
    assert [product.name for product in mine(document).products] == [f"Lamp model {number}" for number in range(1, 6)]


def test_a_bar_strikes_and_only_prices_are_hidden_for_being_off_screen(document):
    tree = document.tree
    node = {tree.value[node]: node for node in tree.texts}
    assert tree.facts[node["$3.50"]] & facts.STRUCK
    assert [tree.veil[node[text]] != NONE for text in ("$1.50", "$2.50", "Sold out")] == [True, False, False]
