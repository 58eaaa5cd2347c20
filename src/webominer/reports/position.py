"""Where the user's own shop stands against its rivals, product by product."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal, get_args

from webominer.model import UsageError
from webominer.model.times import now
from webominer.reports.basis import as_stated, tax_factor
from webominer.reports.health import fresh_for
from webominer.search.query import Query, select_offers
from webominer.search.rates import convert, rounded
from webominer.warehouse import Connection
from webominer.warehouse.history.prices import StoredOffer, offers_by_product
from webominer.warehouse.offers.stock import OwnOffer, own_offers
from webominer.warehouse.products.search import selected_offers
from webominer.warehouse.shops import Shop, all_shops

Standing = Literal["undercut", "needlessly cheap", "level", "cheapest", "no rival"]

# Up to this many percent below the next price may be what wins the sale; more is margin given away.
USUAL_MARGIN = 5.0


@dataclass(frozen=True, slots=True)
class RivalPrice:
    """A rival's offer, with its `price` in the own offer's currency and tax basis; None without an exchange rate.

    `listed_price` is what the shop shows. Only a rival that `competes` counts for the gap and the rank.
    """

    shop: str
    price: Decimal | None
    listed_price: Decimal
    listed_currency: str | None
    in_stock: bool
    last_seen: datetime
    stale: bool
    held: bool
    url: str | None
    offer_id: int

    @property
    def competes(self) -> bool:
        return self.price is not None and self.in_stock


@dataclass(frozen=True, slots=True)
class ProductPosition:
    """An own offer against its rivals. `gap` is its price less the cheapest rival's; equal prices share a `rank`."""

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
    shops = all_shops(connection)
    if not (own := next((shop for shop in shops if shop.own), None)):
        raise UsageError("No shop is marked as your own; name it once with `webominer position --own SHOP`.")
    selection = select_offers(connection, query or Query())
    rivals = {s.id: s for s in shops if not s.own and (selection.shop_ids is None or s.id in selection.shop_ids)}
    mine = own_offers(connection, selected_offers(connection, replace(selection, shop_ids=(own.id,))))
    by_product = offers_by_product(connection, {offer.product_id for offer in mine if offer.product_id})
    market = _Market(own, rivals, at or now(), max_age)
    products = [_standing(offer, market.prices(offer, by_product[offer.product_id or 0]), margin) for offer in mine]
    order = get_args(Standing)
    products.sort(key=lambda p: (order.index(p.standing), -abs(p.gap_percent or 0), p.name))
    names = {rival.shop for product in products for rival in product.rivals}
    competitors = [shop for shop in rivals.values() if shop.name in names]
    remarks = (*_tax_remarks(own, competitors), *_rate_remarks(products))
    return Position(own.name, tuple(shop.name for shop in competitors), tuple(products), remarks)


@dataclass(frozen=True, slots=True)
class _Market:
    own: Shop
    rivals: Mapping[int, Shop]
    at: datetime
    max_age: timedelta | None

    def prices(self, mine: OwnOffer, offers: Iterable[StoredOffer]) -> tuple[RivalPrice, ...]:
        """Each rival's best offer, the cheapest first."""
        found = filter(None, (self._price(mine, offer) for offer in offers))
        best: dict[str, RivalPrice] = {}
        for price in sorted(found, key=lambda p: (not p.competes, p.price or p.listed_price, p.stale, p.shop)):
            best.setdefault(price.shop, price)
        return tuple(best.values())

    def _price(self, mine: OwnOffer, offer: StoredOffer) -> RivalPrice | None:
        shop = self.rivals.get(offer.shop_id)
        if not shop or offer.gone_at or offer.price is None or offer.confirmed_at is None:
            return None
        age = self.at - offer.confirmed_at
        if self.max_age is not None and age > self.max_age:
            return None
        factor = tax_factor(as_stated(shop, offer.tax_included), as_stated(self.own, mine.tax_included)) or Decimal(1)
        price = convert(offer.price * factor, offer.currency, mine.currency, offer.confirmed_at.date())
        return RivalPrice(
            shop=shop.name,
            price=price if price is None or factor == 1 else rounded(price, mine.currency),
            listed_price=offer.price,
            listed_currency=offer.currency,
            in_stock=offer.availability != "OutOfStock",
            last_seen=offer.confirmed_at,
            stale=age > fresh_for(shop),
            held=offer.held,
            url=offer.url,
            offer_id=offer.id,
        )


def _standing(mine: OwnOffer, rivals: tuple[RivalPrice, ...], margin: float) -> ProductPosition:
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
    )


def _tax_remarks(own: Shop, rivals: Iterable[Shop]) -> Iterator[str]:
    factors = {shop: tax_factor(shop, own) for shop in rivals}
    if adjusted := [shop.name for shop, factor in factors.items() if factor not in (None, 1)]:
        basis = "with" if own.tax_included else "without"
        yield f"The prices of {', '.join(adjusted)} are shown {basis} tax, as yours are."
    unknown = [shop.name for shop, factor in factors.items() if factor is None]
    # Where no shop has a tax setting, the user evidently compares within one market.
    if unknown and any(shop.tax_included is not None for shop in (own, *factors)):
        lacking = own.name if own.tax_included is None else ", ".join(unknown)
        yield (
            f"The tax settings of {lacking} are incomplete, so listed prices are compared; "
            "give them with `webominer shop set`."
        )


def _rate_remarks(products: Sequence[ProductPosition]) -> Iterator[str]:
    foreign = [rival for product in products for rival in product.rivals if rival.listed_currency != product.currency]
    if converted := sorted({rival.shop for rival in foreign if rival.price is not None}):
        yield f"The prices of {', '.join(converted)} are converted at the ECB's reference rate of their day."
    if left_out := sorted({rival.shop for rival in foreign if rival.price is None}):
        yield f"There is no exchange rate for prices of {', '.join(left_out)}, so they do not count."
