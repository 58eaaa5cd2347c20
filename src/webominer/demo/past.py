"""A made-up year of prices for the demo shops, leading up to what they ask today."""

import random
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal

from webominer.api.connections import Warehouse
from webominer.api.loading import load_prices
from webominer.demo.catalogue import ShopItem
from webominer.demo.shops import DemoShop
from webominer.model import Product

# Each counts days before today. Nobody looked during the holiday, so that the charts have a gap to show.
_VISITS = range(363, 0, -3)
_HOLIDAY = range(205, 230)
_TODAYS_SALES = range(7)
# This one's price has not moved for months, whatever its struck-out price says.
_FALSE_SALE = "S24F365"
_DEARER_A_YEAR_AGO = 0.08


def add_past(warehouse: Warehouse, shop: DemoShop, today: datetime) -> None:
    """The same prices on every call. They join the offers that a crawl of the served shop has stored."""
    prices = defaultdict(list)
    for listing in shop.listings.values():
        for days_ago, price, regular_price in _year(shop, listing):
            seen = Product(listing.name, price, regular_price, shop.currency, shop.item_url(listing))
            prices[today - timedelta(days=days_ago)].append(seen)
    load_prices(warehouse, shop.name, "made-up history", prices)


def _year(shop: DemoShop, listing: ShopItem) -> Iterator[tuple[int, Decimal, Decimal | None]]:
    """A usual price that falls by the quarter, with a sale every few months."""
    chance = random.Random(f"{shop.name} {listing.item.model} past")
    every, depth = chance.randrange(70, 130), chance.uniform(0.12, 0.2)
    last_sale = chance.randrange(35, 70)
    usual_today = listing.regular_price or listing.price
    for days_ago in (day for day in _VISITS if day not in _HOLIDAY):
        usual = _on_the_shelf(usual_today, 1 + _DEARER_A_YEAR_AGO * (days_ago // 92) / 3)
        if listing.regular_price and (days_ago in _TODAYS_SALES or listing.item.model == _FALSE_SALE):
            yield days_ago, listing.price, listing.regular_price
        elif days_ago >= last_sale and (days_ago - last_sale) % every < 9:
            yield days_ago, _on_the_shelf(usual, 1 - depth), usual
        else:
            yield days_ago, usual, None


def _on_the_shelf(price: Decimal, factor: float) -> Decimal:
    return round(price * Decimal(factor)) - Decimal("0.01")
