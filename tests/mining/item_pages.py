"""Small item pages, written for these tests."""

import json
from html import escape

import webominer
from tests.mining.pages import MENU

NAME = "Oak Salad Bowl"
URL = "https://shop.example.com/products/oak-salad-bowl"
BUY = '<form action="/cart/add"><input name="quantity" value="1"><button>Add to cart</button></form>'
PRICE = "<p>$24.00</p>"


def item_page(offer=PRICE + BUY, *, rest="", head="", url=URL, name=NAME, lang="en"):
    return webominer.extract(
        f'<!doctype html><html lang="{lang}"><head><title>{name} | Example Shop</title>{head}</head><body>'
        f'<header>{MENU}</header><main><div><img src="/i/bowl.jpg" alt="{name}"></div><div><h1>{name}</h1>{offer}</div>'
        f"<h2>Description</h2><p>Turned from one piece.</p>{rest}</main><footer>Example Shop</footer></body></html>",
        url=url,
    )


def item(*args, **options):
    page = item_page(*args, **options)
    assert (page.kind, len(page.products)) == ("product", 1)
    return page.products[0]


def script(value, kind="application/json"):
    return f'<script type="{kind}">{json.dumps(value)}</script>'


def json_ld(value):
    return script(value, "application/ld+json")


def declared(offers, **fields):
    return json_ld({"@type": "Product", "name": NAME, "offers": offers, **fields})


def attribute(value):
    return escape(json.dumps(value))


def select(field, *options):
    """Each option is its value and its text, and may have more attributes."""
    listed = "".join(f'<option value="{value}" {" ".join(more)}>{text}</option>' for value, text, *more in options)
    return f'<select name="{field}"><option value="">-- Please select --</option>{listed}</select>'


def rows(page, *fields):
    """The variants' labels, each with the values of these fields; amounts as floats."""
    values = ([getattr(variant, field) for field in ("variant", *fields)] for variant in page.variants)
    return [tuple(float(value) if hasattr(value, "as_tuple") else value for value in row) for row in values]
