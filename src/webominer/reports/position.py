"""Where the user's own shop stands against its rivals, product by product."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal, get_args

from webominer.reports.market import Contest, Market, RivalPrice, read_market
from webominer.search.query import Query
from webominer.warehouse import Connection

Standing = Literal["undercut", "needlessly cheap", "level", "cheapest", "no rival"]

# Up to this many percent below the next price may be what wins the sale; more is margin given away.
USUAL_MARGIN = 5.0


@dataclass(frozen=True, slots=True)
class ProductPosition:
    """An own offer against its rivals. `gap` is its price less the cheapest rival's; equal prices share a `rank`.

    `in_stock`, `held` and `stale` are of the own offer.
    """

    sku: str | None
    gtin: str | None
    name: str
    price: Decimal
    currency: str | None
    last_seen: datetime
    standing: Standing
    cheapest_rival: str | None
    rival_price: Decimal | None
    gap: Decimal | None
    gap_percent: float | None
    rank: int | None
    rivals: tuple[RivalPrice, ...]
    offer_id: int
    product_id: int | None
    in_stock: bool
    held: bool
    stale: bool


@dataclass(frozen=True, slots=True)
class Position:
    """The own shop's `products`, most urgent first. `remarks` say how prices were made comparable, or why not."""

    shop: str
    competitors: tuple[str, ...]
    products: tuple[ProductPosition, ...]
    remarks: tuple[str, ...]


def position(
    connection: Connection,
    query: Query | None = None,
    *,
    margin: float = USUAL_MARGIN,
    max_age: timedelta | None = None,
    at: datetime | None = None,
) -> Position:
    """Own offers against rivals'. The query's shops and region choose the rivals, its other filters the offers.

    A rival's price that is older than `max_age` is left out; otherwise a stale one counts, and is marked.
    """
    return position_in(read_market(connection, query, max_age=max_age, at=at), margin)


def position_in(market: Market, margin: float = USUAL_MARGIN) -> Position:
    products = [_standing(contest, margin) for contest in market.contests]
    order = get_args(Standing)
    products.sort(key=lambda p: (order.index(p.standing), -abs(p.gap_percent or 0), p.name))
    competitors = tuple(shop.name for shop in market.competitors)
    return Position(market.own.name, competitors, tuple(products), market.remarks)


def best_by_shop(prices: Iterable[RivalPrice]) -> tuple[RivalPrice, ...]:
    """Each rival's best offer, of some that are in order."""
    best: dict[str, RivalPrice] = {}
    for price in prices:
        best.setdefault(price.shop, price)
    return tuple(best.values())


def _standing(contest: Contest, margin: float) -> ProductPosition:
    mine, rivals = contest.mine, best_by_shop(contest.rivals)
    competing = [rival.price for rival in rivals if rival.competes and rival.price]
    lowest = competing[0] if competing else None
    gap = mine.price - lowest if lowest else None
    percent = float(100 * (mine.price - lowest) / lowest) if lowest else None
    standing: Standing
    if percent is None:
        standing = "no rival"
    elif percent >= 0:
        standing = "undercut" if percent else "level"
    else:
        standing = "needlessly cheap" if -percent > margin else "cheapest"
    return ProductPosition(
        sku=mine.sku,
        gtin=mine.gtin,
        name=mine.name,
        price=mine.price,
        currency=mine.currency,
        last_seen=mine.confirmed_at,
        standing=standing,
        cheapest_rival=rivals[0].shop if lowest else None,
        rival_price=lowest,
        gap=gap,
        gap_percent=percent and round(percent, 1),
        rank=1 + sum(price < mine.price for price in competing) if lowest else None,
        rivals=rivals,
        offer_id=mine.id,
        product_id=mine.product_id,
        in_stock=mine.in_stock,
        held=mine.held,
        stale=contest.stale,
    )
