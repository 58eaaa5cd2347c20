from decimal import Decimal

import pytest

from webominer import WebOMinerError
from webominer.demo.catalogue import MONITORS
from webominer.sources.documents import read_document


def text_at(shop, path):
    return read_document(shop.url + path.lstrip("/")).tree.text(0)


def test_every_shop_says_that_it_is_made_up(shops):
    for shop in shops:
        for path in ("/", "/about", shop.list_path(MONITORS, 2), shop.item_path(shop.listings["S17D310"])):
            assert "This shop is made up" in text_at(shop, path)


def test_a_price_can_change_while_the_shop_is_served(shops):
    shops[2].update("S17D310", price=Decimal("1234.50"))
    assert "1.234,50" in text_at(shops[2], shops[2].list_path(MONITORS))


def test_the_search_finds_by_every_word(shops):
    found = text_at(shops[0], "/search?q=samsung+touch")
    assert "S17T700" in found
    assert "S17D310" not in found


def test_a_shop_can_be_down(shops):
    shops[0].down = True
    with pytest.raises(WebOMinerError, match="503"):
        read_document(shops[0].url)
