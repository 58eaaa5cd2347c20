"""A made-up retailer that competes with the demo's shops: its price list, its rules and its watches."""

import csv
import io
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal

from webominer.api import alerts, selling
from webominer.api.connections import Warehouse
from webominer.api.own_range import Upload, load_range
from webominer.demo.catalogue import ITEMS, Item

SHOP = "Corner Office Supply"
RULES = """\
undercut = 0.01
min_margin = 12
max_step = "15%"
ending = 0.99

[[rule]]
brand = "Dell"
follow = "median"
"""
_NOT_SOLD = {"S49G955", "27GR860", "K8-V4", "AG-220"}
_SOLD_OUT, _WITHOUT_COST = "KC-1150", "LV-32G"
_WITH_MAP = {"S17P450": 170, "S27G525": 259, "S32U805": 399}
_TOO_CHEAP = {"VA279HQ", "34WR650"}
_REPRICED = (360, 270, 180, 120, 60, 30, 0)  # days before today; the list itself is saved every week


def add_seller(warehouse: Warehouse, today: datetime) -> None:
    """Upload the price lists of a year as a user would, save the rules, and watch the range."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(("date", "sku", "gtin", "name", "brand", "category", "in stock", "price", "cost", "map"))
    table.writerows(row for item in ITEMS if item.model not in _NOT_SOLD for row in _rows(item, today))
    load_range(warehouse, Upload(io.BytesIO(text.getvalue().encode()), "range.csv", SHOP, "USD"), is_whole=True)
    selling.save_rules(warehouse, RULES)
    alerts.add_range_watches(warehouse, alerts.RangeConditions(under_map=True), ())
    alerts.add_range_watches(warehouse, alerts.RangeConditions(undercut=True, by=Decimal(10), brand="Samsung"), ())
    alerts.raise_alerts(warehouse)


def _rows(item: Item, today: datetime) -> Iterator[tuple[object, ...]]:
    chance = random.Random(f"{SHOP} {item.model}")
    level = 0.88 if item.model in _TOO_CHEAP else chance.uniform(1.0, 1.08)
    cost = "" if item.model == _WITHOUT_COST else f"{item.dollars * chance.uniform(0.68, 0.8):.2f}"
    category = item.category.replace("-", " ").capitalize()
    about = (f"CO-{item.model}", item.gtin, f"{item.brand} {item.model} {item.features} {category[:-1]}", item.brand)
    for days_ago in range(357, -1, -7):
        set_on = min(day for day in _REPRICED if day >= days_ago)
        price = round(item.dollars * level * (1 + set_on / 3000)) - Decimal("0.01")
        day, in_stock = today - timedelta(days=days_ago), "no" if item.model == _SOLD_OUT else "yes"
        yield day.isoformat(timespec="seconds"), *about, category, in_stock, price, cost, _WITH_MAP.get(item.model, "")
