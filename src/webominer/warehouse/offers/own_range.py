"""The user's own offers with their costs and limits, and the rules by which they are repriced."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from sqlalchemy import Connection, Select, delete, func, insert, select

from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import pricing_rules


@dataclass(frozen=True, slots=True)
class OwnOffer:
    """An offer as its own shop knows it. `cost` is without tax; the three limits are stated as `price` is."""

    id: int
    product_id: int | None
    sku: str | None
    gtin: str | None
    name: str
    price: Decimal
    currency: str | None
    confirmed_at: datetime
    tax_included: bool | None = None
    availability: str | None = None
    held: bool = False
    brand: str | None = None
    category: str | None = None
    regular_price: Decimal | None = None
    url: str | None = None
    variant: str | None = None
    item_name: str | None = None
    option_names: str | None = None
    cost: Decimal | None = None
    min_price: Decimal | None = None
    max_price: Decimal | None = None
    map: Decimal | None = None

    @property
    def in_stock(self) -> bool:
        return self.availability != "OutOfStock"


def own_offers(connection: Connection, among: Select[int]) -> list[OwnOffer]:
    columns = offers.c[tuple(OwnOffer.__dataclass_fields__)]
    query = select(*columns).where(offers.c.id.in_(among), offers.c.price.is_not(None))
    return [OwnOffer(*row) for row in connection.execute(query.order_by(offers.c.id))]


def listed_products(connection: Connection, shop_id: int) -> set[int]:
    """The products of which a shop lists an offer, with or without a price."""
    listed = (offers.c.shop_id == shop_id, offers.c.gone_at.is_(None), offers.c.product_id.is_not(None))
    return set(connection.scalars(select(offers.c.product_id).where(*listed)))


def widely_sold(connection: Connection, among: Select[int], least_shops: int) -> set[int]:
    """The products that so many shops have among some offers."""
    grouped = select(offers.c.product_id).where(offers.c.id.in_(among), offers.c.product_id.is_not(None))
    shops = func.count(offers.c.shop_id.distinct())
    return set(connection.scalars(grouped.group_by(offers.c.product_id).having(shops >= least_shops)))


def saved_rules(connection: Connection, shop_id: int) -> str | None:
    text: str | None = connection.scalar(select(pricing_rules.c.text).where(pricing_rules.c.shop_id == shop_id))
    return text


def save_rules(connection: Connection, shop_id: int, text: str) -> None:
    """Keep the text of a shop's repricing rules. An empty one removes them."""
    connection.execute(delete(pricing_rules).where(pricing_rules.c.shop_id == shop_id))
    if text.strip():
        connection.execute(insert(pricing_rules).values(shop_id=shop_id, text=text))
