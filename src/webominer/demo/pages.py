"""What a made-up shop answers at each address."""

import math
from dataclasses import dataclass
from decimal import Decimal
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from babel.numbers import format_currency
from jinja2 import Environment, PackageLoader, StrictUndefined

from webominer.demo.catalogue import ShopItem
from webominer.demo.shops import DemoShop

_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_ROBOTS = "User-agent: *\nDisallow: /cart\nDisallow: /account\n"
_TEXT_PAGES = ("/about", "/shipping", "/cart", "/account")


@dataclass(frozen=True, slots=True)
class Answer:
    body: str
    media_type: str = "text/html"
    status: HTTPStatus = HTTPStatus.OK


def answer(shop: DemoShop, target: str) -> Answer:
    """`target` is the path and query of a request."""
    parts = urlsplit(target)
    listings = list(shop.listings.values())
    if shop.down:
        return Answer("Closed for maintenance.", "text/plain", HTTPStatus.SERVICE_UNAVAILABLE)
    if parts.path == "/robots.txt":
        return Answer(_ROBOTS, "text/plain")
    if parts.path == shop.style.feed_path:
        return Answer(_TEMPLATES.get_template("feed.xml").render(shop=shop), "application/xml")
    if parts.path == "/":
        return Answer(_page(shop, "home"))
    if parts.path in _TEXT_PAGES:
        return Answer(_page(shop, "text", topic=parts.path.strip("/")))
    if parts.path == shop.style.search_path:
        query = dict(parse_qsl(parts.query)).get(shop.style.search_field, "")
        found = [each for each in listings if all(word in each.name.lower() for word in query.lower().split())]
        return Answer(_page(shop, "list", listings=found, query=query, category=None, page=1, pages=1))
    page = _category_page(shop, target, listings) or _item_page(shop, target, listings)
    return page or Answer(_page(shop, "text", topic="missing"), status=HTTPStatus.NOT_FOUND)


def _category_page(shop: DemoShop, target: str, listings: list[ShopItem]) -> Answer | None:
    size = shop.style.page_size
    for category in shop.style.headings:
        stocked = [listing for listing in listings if listing.item.category == category]
        pages = max(1, math.ceil(len(stocked) / size))
        for page in range(1, pages + 1):
            if target == shop.list_path(category, page):
                shown = stocked[(page - 1) * size : page * size]
                return Answer(_page(shop, "list", listings=shown, query="", category=category, page=page, pages=pages))
    return None


def _item_page(shop: DemoShop, target: str, listings: list[ShopItem]) -> Answer | None:
    for listing in listings:
        if target == shop.item_path(listing):
            return Answer(_page(shop, "item", listing=listing))
        if target == f"/images/{listing.sku}.svg":
            return Answer(_TEMPLATES.get_template("photo.svg").render(item=listing.item), "image/svg+xml")
    return None


def _page(shop: DemoShop, view: str, **values: Any) -> str:
    def money(amount: Decimal) -> str:
        return format_currency(amount, shop.currency, locale=shop.language.replace("-", "_"))

    return _TEMPLATES.get_template(shop.style.template).render(shop=shop, view=view, money=money, **values)
