"""Which amount on an item's page is its price, and how sure that is."""

# ruff: noqa: E501 - in these tables of sample markup, each line is one case

import json

import pytest

from tests.mining.item_pages import BUY, NAME, PRICE, URL, declared, item, script
from tests.mining.pages import grid

SURE = 0.9
OTHER = '<a href="/walnut">Walnut Salad Bowl</a>'


@pytest.mark.parametrize(
    "offer",
    [
        f"<div><h3>Buy used</h3><span>$15.00</span></div><div><h3>Buy new</h3>{PRICE}</div>",
        f'<label><input type="checkbox"> Add a protection plan <b>$4.99</b></label>{PRICE}',
        "<label><input type=radio name=p checked> Subscribe & Save $20.40</label><label><input type=radio name=p> One-time purchase $24.00</label>",
        "<table><tr><th>Qty<th>Price<tr><td>1+<td>$24.00<tr><td>10+<td>$21.00<tr><td>50+<td>$18.00</table>",
        '<ul><li><a href="/s">Small <b>$19.00</b></a><li class="size selected">Large <b>$24.00</b><li><a href="/x">XL <b>$49.00</b></a></ul>',
        f'<a href="/s">Small <b>$19.00</b></a> <a href="{URL}">Large <b>$24.00</b></a>',
        '<button>Small <b>$19.00</b></button><button class="is-active">Large <b>$24.00</b></button>',
        f"{PRICE}<ul><li>EUR 22.10<li>GBP 19.20<li>CAD 33.00<li>CHF 21.50</ul>",
        "<p>$24.00 <span>3 bids</span></p><p>Starting price $10.00</p>",
        "<button>Add to cart <span>$24.00</span></button><p>Postage is from $8.80</p>",
    ],
)  # fmt: skip
def test_the_price_among_other_amounts(offer):
    product = item(offer + BUY)
    assert (product.price, product.regular_price) == (24, None)


@pytest.mark.parametrize(
    "offer",
    [
        f"<p>Discontinued</p><p>Replacement: {OTHER} <span>$31.00</span></p>",
        f'<p>Out of stock</p><div><a href="/walnut"><img src="/w.jpg"></a>{OTHER}<p>$31.00</p>{BUY}</div>',
        f"<p>Call for a price</p>{BUY}<h2>Accessories</h2>{grid(2)}",
    ],
)
def test_no_price_is_borrowed_from_other_goods(offer):
    assert item(offer).price is None


def test_a_small_extra_does_not_outrank_the_declared_price():
    assert item(f"{BUY}<p>Ribbon <span>$3.00</span></p>", head=declared({"price": 24})).price == 24


@pytest.mark.parametrize(
    ("data", "url"),
    [
        (script({"page": {"name": NAME, "price": 24}}), URL),
        (script({"item": {"details": {"title": NAME}}, "price": {"current": 24}}), URL),
        (f"<script>start(JSON.parse({json.dumps(json.dumps({'id': '7700123', 'price': 24}))}))</script>", f"{URL}-7700123"),
    ],
)  # fmt: skip
def test_a_price_that_only_the_scripts_have(data, url):
    others = script({"related": [{"name": NAME, "price": 9}], "next": {"name": "Walnut Bowl", "price": 31}})
    assert item(BUY, rest=others + data, url=url).price == 24


def test_tax_and_delivery_are_kept():
    product = item("<p>£24.00</p><p>Ex Tax: £20.00</p><p>Delivery: £3.50</p>" + BUY)
    assert (product.price, product.tax_included, product.shipping) == (24, True, 3.5)


def test_agreement_makes_sure():
    assert item(head=declared({"price": 24})).confidence > item().confidence >= SURE


@pytest.mark.parametrize(
    "page",
    [
        {"head": declared({"price": 29})},
        {"offer": f"{PRICE}<p>Turned and oiled by hand in our own workshop</p><p class=sale-price>$26.00</p>{BUY}"},
        {"offer": PRICE, "rest": grid(40), "url": "https://shop.example.com/bowl"},
    ],
    ids=["the markup disagrees", "a rival amount", "doubt about the kind"],
)
def test_doubts_lower_the_confidence(page):
    product = item(**page)
    assert (product.price, product.confidence < SURE) == (24, True)
