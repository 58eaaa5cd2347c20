"""JSON-LD, microdata and framework state, and pages that show nothing."""

import json
from decimal import Decimal

import pytest

import webominer
from tests.mining.pages import NAMES, URL, card, grid, mined, names

SHOP = "https://shop.example.com"


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def item_list(price=lambda at: f"{20 + 7 * at}.50", count=5):
    items = [
        {
            "@type": "Product",
            "name": NAMES[at],
            "url": f"/p/{at}",
            "sku": f"K-{at}0",
            "brand": {"name": "Hearth"},
            "offers": {"price": price(at), "priceCurrency": "USD", "availability": "https://schema.org/InStock"},
        }
        for at in range(count)
    ]
    return json_ld({"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": item} for item in items]})


def test_markup_fills_gaps_and_confirms():
    plain, merged = mined(grid()).products[1], mined(grid(), head=item_list()).products[1]
    assert (merged.sku, merged.brand, merged.availability) == ("K-10", "Hearth", "InStock")
    assert merged.confidence >= plain.confidence


def test_the_visible_price_beats_stale_markup():
    products = mined(grid(), head=item_list(lambda at: "99.00" if at == 1 else f"{20 + 7 * at}.50")).products
    assert products[1].price == Decimal("27.50")
    assert products[1].confidence < 0.7 < products[0].confidence


@pytest.mark.parametrize(
    ("price", "expected"), [(lambda at: f"{20 + 7 * at}.50", Decimal("34.50")), (lambda at: 2050 + 700 * at, None)]
)
def test_a_missing_price_is_filled_only_from_data_that_agrees_with_the_page(price, expected):
    cards = f"<ul>{card(0)}{card(1)}{card(2, '')}{card(3)}{card(4)}</ul>"
    assert mined(cards, head=item_list(price)).products[2].price == expected


def state(**price):
    products = [
        {
            "name": NAMES[at],
            "url": f"/p/{at}",
            "image": {"url": f"/i/{at}.jpg"},
            **json.loads(json.dumps(price).replace("@", str(at + 1))),
        }
        for at in range(3)
    ]
    extras = [{"name": f"Sponge {at}", "url": f"/s/{at}", "price": 1} for at in range(9)]
    return (
        json.dumps({"props": {"recommended": extras, "search": {"hits": products}}}).replace('"#', "").replace('#"', "")
    )


@pytest.mark.parametrize(
    "script",
    [
        item_list(lambda at: f"{at + 1}9.90", 3),
        item_list(lambda at: f"{at + 1}9.90", 3).replace("]}<", "],}<"),
        f'<script id="__NEXT_DATA__" type="application/json">{state(price="#@9.9#")}</script>',
        f"<script>window.__INITIAL_STATE__ = {state(price={'current': {'value': '@9.90'}})};</script>",
        f"<script>window.__STATE__ = JSON.parse({json.dumps(state(salePrice='$@9.90', price='$99'))});</script>",
        f"<script>var data = {state(price={'centAmount': '#@990#'}).replace(chr(34) + 'props' + chr(34), 'props')}</script>",
        f'<script type="application/json">{state(handle="x", price="#@990#", compare_at_price=None)}</script>',
        f"<script>self.__next_f.push([1,{json.dumps('5:' + state(price='#@9.9#') + chr(10))}])</script>",
    ],
    ids=["json-ld", "trailing comma", "next data", "assigned", "in a string", "cents, bare keys", "handle", "streamed"],
)
def test_products_that_are_only_in_embedded_data(script):
    page = mined(f'<div id="app"></div>{script}')
    assert page.kind == "product_list"
    assert [(p.name, p.price, p.currency, p.url) for p in page.products] == [
        (NAMES[at], Decimal(f"{at + 1}9.90"), "USD", f"{SHOP}/p/{at}") for at in range(3)
    ]
    assert "embedded" in page.warnings[0]


@pytest.mark.parametrize(
    "junk", ["", "{", "[" * 5000, "null", '{"@type": ["Product", 3], "name": 7, "offers": [1, {"price": NaN}]}']
)
def test_broken_markup_costs_nothing(junk):
    assert names(mined(grid(), head=f'<script type="application/ld+json">{junk}</script>').products) == NAMES[:5]


@pytest.mark.parametrize(
    ("html", "obstacle", "word"),
    [
        ('<title>Shop</title><div id="root"></div><script src="/app.js"></script>', "shell", "--render"),
        ("<noscript>Please enable JavaScript.</noscript><script>go()</script>", "shell", "--render"),
        ("<h1>Lamps</h1>" + '<div class="tile-skeleton"></div>' * 8 + "<script>go()</script>", "shell", "--render"),
        ("<title>Just a moment...</title><p>Checking your browser.</p><script>go()</script>", "challenge", "challenge"),
        ("<h1>Bitte bestätigen Sie, dass Sie kein Roboter sind</h1>", "challenge", "challenge"),
    ],
)
def test_a_page_that_shows_nothing_says_why(html, obstacle, word):
    page = webominer.extract(html, url=URL)
    assert (page.kind, page.obstacle) == ("other", obstacle)
    assert word in page.warnings[0]


@pytest.mark.parametrize(
    "extra",
    [
        "",
        '<div id="alert"></div><script>$("#alert").append(text)</script>',
        '<div id="fb-root"></div><div id="top"></div>',
        "<noscript>This shop works best with JavaScript.</noscript>",
    ],
)
def test_a_short_page_with_a_script_is_no_shell(extra):
    page = mined(f"<h1>Opening hours</h1><p>Monday to Friday, nine to five.</p>{extra}<script>count()</script>")
    assert (page.obstacle, page.warnings) == (None, ())


def test_an_empty_place_for_the_products_is_a_shell():
    assert (
        mined('<h1>Lamps</h1><p>Made by hand.</p><ul id="products"></ul><script src="/a.js"></script>').obstacle
        == "shell"
    )
