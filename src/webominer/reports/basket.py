"""A basket: the cheapest way to buy several products, beside the best single shop."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any

from webominer.reports.basket_solver import Choice, cheapest_plan
from webominer.reports.history import Prices, product_name
from webominer.reports.offers import ShopOffer
from webominer.search.query import product_currency
from webominer.warehouse import Connection
from webominer.warehouse.history.prices import offers_by_product, pasts
from webominer.warehouse.products.grouping import current_product
from webominer.warehouse.products.shopping_lists import ListItem
from webominer.warehouse.shops import all_shops

PLAN_COLUMNS = ("shop", "name", "quantity", "price", "total", "currency", "url", "product_id", "offer_id")


@dataclass(frozen=True, slots=True)
class Purchase:
    """Some of one offer. `price` is for one, and `total` for all. `stale` and `before_tax` are as in a comparison."""

    product_id: int
    offer_id: int
    name: str
    quantity: int
    price: Decimal
    total: Decimal
    url: str | None
    stale: bool
    before_tax: bool


@dataclass(frozen=True, slots=True)
class Order:
    """What to buy at one shop. `shipping` is None when its fee is unknown; `total` then has the goods alone."""

    shop: str
    shipping: Decimal | None
    offers: tuple[Purchase, ...]
    total: Decimal


@dataclass(frozen=True, slots=True)
class Plan:
    """Orders that together buy every item but the `missing` ones."""

    total: Decimal
    currency: str | None
    shops: tuple[Order, ...]
    missing: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Wait:
    """An item whose price the advice expects to fall."""

    product_id: int
    name: str
    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Basket(Plan):
    """The cheapest plan. `single_shop` is the cheapest among the shops that have the most of its items."""

    single_shop: Plan | None
    wait_for: tuple[Wait, ...]
    remarks: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Need:
    """An item with the offers that can be bought today, and why there is none."""

    item: ListItem
    offers: list[ShopOffer]
    lack: str


def current_items(connection: Connection, items: Iterable[ListItem]) -> list[ListItem]:
    """The items under their products' present ids; those that are one product now have their quantities added up."""
    found: dict[int, ListItem] = {}
    for item in items:
        id = current_product(connection, item.product_id) or item.product_id
        found[id] = ListItem(id, item.name, item.quantity + (found[id].quantity if id in found else 0))
    return list(found.values())


def plan_basket(
    connection: Connection, items: Sequence[ListItem], currency: str | None = None, max_shops: int | None = None
) -> Basket:
    """Plan the purchase of some products, from other shops' offers that are in stock, comparable and not held."""
    items = current_items(connection, items)
    stored = offers_by_product(connection, (item.product_id for item in items))
    everything = [offer for offers in stored.values() for offer in offers]
    past, in_use = pasts(connection, (offer.id for offer in everything)), {offer.currency for offer in everything}
    currency = product_currency(connection, in_use, currency)
    own_shops = {shop.id for shop in all_shops(connection) if shop.own}
    needs, waits = [], []
    for item in items:
        prices = Prices.of([each for each in stored[item.product_id] if each.shop_id not in own_shops], past, currency)
        if offers := stored[item.product_id]:
            item = ListItem(item.product_id, product_name(offers, currency), item.quantity)
        needs.append(_need(item, prices.offers, currency))
        if prices.advice.verdict == "wait":
            waits.append(Wait(item.product_id, item.name, prices.advice.reasons))
    best = _cheapest(needs, currency, max_shops)
    shops = sorted({offer.shop for need in needs for offer in need.offers})
    alone = (_cheapest(list(_at_shop(needs, shop)), currency) for shop in _best_stocked(needs, shops))
    single = min(alone, key=lambda plan: plan.total, default=None)
    return Basket(best.total, currency, best.shops, best.missing, single, tuple(waits), tuple(_remarks(best, needs)))


def _need(item: ListItem, offers: list[ShopOffer], currency: str | None) -> _Need:
    tests: dict[str, Callable[[ShopOffer], bool]] = {
        "no shop offers it": lambda offer: True,
        "it is sold out": lambda offer: offer.in_stock,
        f"its price cannot be converted to {currency}": lambda offer: offer.currency == currency,
        "its newest price is held for review": lambda offer: not offer.held,
    }
    for lack, passes in tests.items():
        if not (offers := list(filter(passes, offers))):
            return _Need(item, [], lack)
    return _Need(item, [offer for offer in offers if offer.is_current] or offers, "none of the chosen shops has it")


def _at_shop(needs: Iterable[_Need], shop: str) -> Iterator[_Need]:
    return (_Need(need.item, [offer for offer in need.offers if offer.shop == shop], need.lack) for need in needs)


def _best_stocked(needs: Sequence[_Need], shops: Iterable[str]) -> list[str]:
    stocked = {shop: sum(bool(need.offers) for need in _at_shop(needs, shop)) for shop in shops}
    return [shop for shop, count in stocked.items() if count == max(stocked.values())]


def _cheapest(needs: Sequence[_Need], currency: str | None, max_shops: int | None = None) -> Plan:
    offered = [(place, offer) for place, need in enumerate(needs) for offer in need.offers]
    choices = [Choice(place, offer.shop, offer.price, offer.order_fee or Decimal(0)) for place, offer in offered]
    thresholds = {offer.shop: offer.free_shipping_from for _, offer in offered if offer.free_shipping_from is not None}
    counts = cheapest_plan([need.item.quantity for need in needs], choices, thresholds, max_shops)
    by_shop, bought = defaultdict(list), set()
    for (place, offer), count in zip(offered, counts, strict=True):
        if count:
            by_shop[offer.shop].append((needs[place].item, offer, count))
            bought.add(place)
    orders = tuple(_order(shop, lines, thresholds.get(shop)) for shop, lines in sorted(by_shop.items()))
    missing = tuple(need.item.name for place, need in enumerate(needs) if place not in bought)
    return Plan(sum((order.total for order in orders), Decimal(0)), currency, orders, missing)


def _order(shop: str, lines: Sequence[tuple[ListItem, ShopOffer, int]], threshold: Decimal | None) -> Order:
    purchases = tuple(
        Purchase(
            product_id=item.product_id,
            offer_id=offer.offer_id,
            name=offer.name,
            quantity=count,
            price=offer.price,
            total=count * offer.price,
            url=offer.url,
            stale=offer.stale,
            before_tax=offer.before_tax,
        )
        for item, offer, count in lines
    )
    goods = sum((purchase.total for purchase in purchases), Decimal(0))
    fees = [offer.order_fee for _, offer, _ in lines if offer.order_fee is not None]
    is_known = len(fees) == len(lines) or any(fees)
    shipping = Decimal(0) if threshold is not None and goods >= threshold else max(fees) if is_known else None
    return Order(shop, shipping, purchases, goods + (shipping or 0))


def _remarks(plan: Plan, needs: Sequence[_Need]) -> Iterator[str]:
    yield from (f"{need.item.name} is missing: {need.lack}." for need in needs if need.item.name in plan.missing)
    if unknown := [order.shop for order in plan.shops if order.shipping is None]:
        yield f"Delivery from {', '.join(unknown)} is unknown and not counted; give it with `shop set --shipping`."
    for order in plan.shops:
        if any(each.stale for each in order.offers):
            yield f"Some prices at {order.shop} have not been seen for a long time; crawl it again."
        if any(each.before_tax for each in order.offers):
            yield f"Prices at {order.shop} are before tax; give its rate with `shop set --tax-rate`."


def plan_rows(plan: Plan) -> Iterator[dict[str, Any]]:
    """A flat table with `PLAN_COLUMNS`: a row for each purchase, and one for each order's delivery."""
    for order in plan.shops:
        shared = dict.fromkeys(PLAN_COLUMNS) | {"shop": order.shop, "currency": plan.currency}
        yield from (
            shared | {key: value for key, value in asdict(each).items() if key in shared} for each in order.offers
        )
        yield shared | {"name": "Delivery", "total": order.shipping}
