"""Small shop pages, written for these tests."""

import webominer

NAMES = [
    "Amber CardReading Lamp 35",
    "Basalt Mortar",
    "Copper Jam Pan 9 l",
    "Driftwood Coat Hook",
    "Enamel Bread Bin",
    "Fern Doormat",
]
URL = "https://shop.example.com/c/home"
MENU = "".join(f'<a href="/{word}">{word}</a>' for word in ("home", "new", "brands", "help", "account"))


def card(at, price=None, *, extra="", tag="li", name=None):
    price = f"<span>${20 + 7 * at}.50</span>" if price is None else price
    name = name or (NAMES[at] if at < len(NAMES) else f"Garden Tool No. {at}")
    return (
        f'<{tag}><a href="/p/{at}"><img src="/i/{at}.jpg" alt=""></a><h3><a href="/p/{at}">{name}</a></h3>'
        f"<div>{price}</div>{extra}</{tag}>"
    )


def grid(count=5, start=0, **options):
    return f"<ul>{''.join(card(at, **options) for at in range(start, start + count))}</ul>"


def html(body, *, lang="en", head=""):
    return (
        f'<!doctype html><html lang="{lang}"><head><title>Example Shop</title>{head}</head><body>'
        f"<header>{MENU}</header><main>{body}</main><footer>Example Shop</footer></body></html>"
    )


def mined(body, *, url=URL, **options):
    return webominer.extract(html(body, **options), url=url)


def names(products):
    return [product.name for product in products]
