"""Reports on the rivals: who sells under MAP, who is sold out, and what they sell that the own shop does not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from itertools import takewhile
from statistics import median_low

from webominer.model.times import now
from webominer.reports.basis import as_stated, tax_factor
from webominer.reports.health import fresh_for
from webominer.reports.market import Market, RivalPrice, own_shop
from webominer.reports.position import best_by_shop
from webominer.search.query import Query, select_offers
from webominer.search.rates import convert, rounded
from webominer.search.review import open_doubts
from webominer.warehouse import Connection
from webominer.warehouse.history.prices import StoredOffer, intervals_of, offers_by_product
from webominer.warehouse.history.timeline import Interval
from webominer.warehouse.offers.own_range import listed_products, widely_sold
from webominer.warehouse.products.grouping import products_of
from webominer.warehouse.products.search import selected_offers
from webominer.warehouse.shops import Shop, all_shops

USUAL_RIVALS = 2


@dataclass(frozen=True, slots=True)
class MapViolation:
    """A rival's `price`, on the own shop's basis, that has been under the minimum advertised price `since` then."""

    sku: str | None
    name: str
    map: Decimal
    rival: str
    price: Decimal
    currency: str | None
    under_by: Decimal
    under_by_percent: float
    since: datetime
    last_seen: datetime
    in_stock: bool
    url: str | None
    offer_id: int
    product_id: int | None


@dataclass(frozen=True, slots=True)
class SoldOutRivals:
    """An own product in stock, of which some rivals are `sold_out`; the last of them `since` then.

    `rival_price` is the lowest of the rivals that still have it `in_stock`.
    """

    sku: str | None
    name: str
    price: Decimal
    currency: str | None
    sold_out: tuple[str, ...]
    since: datetime
    in_stock: tuple[str, ...]
    rival_price: Decimal | None
    url: str | None
    offer_id: int
    product_id: int | None


@dataclass(frozen=True, slots=True)
class MissingProduct:
    """A product that rivals sell and the own shop does not. `url` is that of the lowest price."""

    name: str
    brand: str | None
    category: str | None
    rivals: int
    sold_by: tuple[str, ...]
    lowest_price: Decimal | None
    median_price: Decimal | None
    currency: str | None
    url: str | None
    product_id: int


def is_under(rival: RivalPrice, limit: Decimal | None) -> bool:
    """Whether a rival's price is surely under a limit."""
    return bool(limit and rival.price and rival.price < limit and not rival.doubt)


def map_violations(connection: Connection, market: Market) -> list[MapViolation]:
    """The deepest first. A sold-out offer counts, since it is still advertised."""
    under = [(each.mine, rival) for each in market.contests for rival in each.rivals if is_under(rival, each.mine.map)]
    past = intervals_of(connection, {rival.offer_id for _, rival in under})
    found = []
    for mine, rival in under:
        assert mine.map and rival.price
        # The limit as the rival lists prices, at today's tax and exchange rate.
        limit = mine.map * rival.listed_price / rival.price
        run = takewhile(lambda each: each.price and each.price < limit, _unbroken(past[rival.offer_id]))  # noqa: B023
        found.append(
            MapViolation(
                sku=mine.sku,
                name=mine.name,
                map=mine.map,
                rival=rival.shop,
                price=rival.price,
                currency=mine.currency,
                under_by=mine.map - rival.price,
                under_by_percent=round(float(100 - 100 * rival.price / mine.map), 1),
                since=min((each.valid_from for each in run), default=rival.last_seen),
                last_seen=rival.last_seen,
                in_stock=rival.in_stock,
                url=rival.url,
                offer_id=rival.offer_id,
                product_id=mine.product_id,
            )
        )
    return sorted(found, key=lambda each: (-each.under_by_percent, each.name, each.rival))


def _unbroken(intervals: Sequence[Interval]) -> Iterable[Interval]:
    """An offer's intervals from the newest back, as far as it was listed without a break."""
    for interval, later in zip(reversed(intervals), (None, *reversed(intervals)), strict=False):
        if later and interval.valid_to != later.valid_from:
            return
        yield interval


def sold_out_rivals(connection: Connection, market: Market) -> list[SoldOutRivals]:
    """Where a rival is sold out and the own shop is not. Those that no rival has in stock come first."""
    chances = []
    for contest in market.contests:
        known = [rival for rival in (*contest.rivals, *contest.unpriced) if not (rival.stale or rival.doubtful_match)]
        stocked = best_by_shop(rival for rival in known if rival.in_stock)
        out = best_by_shop(rival for rival in known if all(rival.shop != other.shop for other in stocked))
        if out and contest.mine.in_stock:
            chances.append((contest.mine, out, stocked))
    past = intervals_of(connection, {rival.offer_id for _, out, _ in chances for rival in out})

    def out_since(rival: RivalPrice) -> datetime:
        run = takewhile(lambda each: each.availability == "OutOfStock", _unbroken(past[rival.offer_id]))
        return min((each.valid_from for each in run), default=rival.last_seen)

    found = [
        SoldOutRivals(
            sku=mine.sku,
            name=mine.name,
            price=mine.price,
            currency=mine.currency,
            sold_out=tuple(sorted(rival.shop for rival in out)),
            since=max(map(out_since, out)),
            in_stock=tuple(rival.shop for rival in stocked),
            rival_price=next((rival.price for rival in stocked if not rival.doubt), None),
            url=out[0].url,
            offer_id=mine.id,
            product_id=mine.product_id,
        )
        for mine, out, stocked in chances
    ]
    return sorted(found, key=lambda each: (len(each.in_stock), -len(each.sold_out), each.name))


def missing_products(
    connection: Connection, query: Query, least_rivals: int = USUAL_RIVALS, at: datetime | None = None
) -> list[MissingProduct]:
    """What so many rivals sell and the own shop does not, the most widely sold first.

    A product that may be one of the own shop's, by a match in doubt, is left out.
    """
    shops, at = {shop.id: shop for shop in all_shops(connection)}, at or now()
    own, selection = own_shop(shops.values()), select_offers(connection, query)
    rival_ids = {id for id in (shops if selection.shop_ids is None else selection.shop_ids) if id != own.id}
    chosen = selected_offers(connection, replace(selection, shop_ids=tuple(rival_ids)))
    wanted = widely_sold(connection, chosen, least_rivals) - _perhaps_own(connection, own)
    found = []
    for offers in offers_by_product(connection, wanted).values():
        listed = [
            offer for offer in offers if offer.shop_id in rival_ids and _is_fresh(offer, shops[offer.shop_id], at)
        ]
        if len({offer.shop_id for offer in listed}) >= least_rivals:
            found.append(_missing(listed, shops, own, own.currency or selection.currency))
    return sorted(found, key=lambda each: (-each.rivals, each.name))


def _is_fresh(offer: StoredOffer, shop: Shop, at: datetime) -> bool:
    return bool(offer.price and not offer.gone_at and offer.confirmed_at and at - offer.confirmed_at <= fresh_for(shop))


def _perhaps_own(connection: Connection, own: Shop) -> set[int]:
    listed, doubts = listed_products(connection, own.id), open_doubts(connection)
    product_of = products_of(connection, {id for doubt in doubts for id in (doubt.offer_id, doubt.other_id)})
    pairs = ({product_of.get(doubt.offer_id, 0), product_of.get(doubt.other_id, 0)} for doubt in doubts)
    return listed.union(*(pair for pair in pairs if pair & listed))


def _missing(offers: Sequence[StoredOffer], shops: dict[int, Shop], own: Shop, currency: str | None) -> MissingProduct:
    prices: dict[int, Decimal] = {}
    for offer in offers:
        assert offer.price and offer.confirmed_at
        factor = tax_factor(as_stated(shops[offer.shop_id], offer.tax_included), own) or 1
        if price := convert(offer.price * factor, offer.currency, currency, offer.confirmed_at.date()):
            prices[offer.id] = rounded(price, currency)
    lowest = min(offers, key=lambda offer: (offer.id not in prices, prices.get(offer.id, 0)))
    sold_by = tuple(sorted({offer.shop for offer in offers}))
    return MissingProduct(
        name=lowest.name,
        brand=next((offer.brand for offer in offers if offer.brand), None),
        category=next((offer.category for offer in offers if offer.category), None),
        rivals=len(sold_by),
        sold_by=sold_by,
        lowest_price=prices.get(lowest.id),
        median_price=median_low(prices.values()) if prices else None,
        currency=currency,
        url=lowest.url,
        product_id=lowest.product_id,
    )
